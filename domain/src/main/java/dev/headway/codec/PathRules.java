package dev.headway.codec;

import dev.headway.state.Attributes;
import dev.headway.state.FieldRules;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * A codec's rules, and one more for the maps that a path leads to.
 *
 * @param declaration adds to the rules of such a map
 */
record PathRules(FieldRules base, FieldPath path, UnaryOperator<FieldRules> declaration)
    implements FieldRules {

  /** Passes every question on, for a declaration to override one. */
  static class Forwarding implements FieldRules {
    private final FieldRules base;

    Forwarding(FieldRules base) {
      this.base = base;
    }

    @Override
    public FieldRules field(Attributes parent, String name) {
      return base.field(parent, name);
    }

    @Override
    public Set<String> ids(Attributes value) {
      return base.ids(value);
    }

    @Override
    public Set<String> retired(Attributes value) {
      return base.retired(value);
    }

    @Override
    public String nameInType(String storedName) {
      return base.nameInType(storedName);
    }

    @Override
    public Optional<Class<?>> javaType(String storedName) {
      return base.javaType(storedName);
    }
  }

  @Override
  public FieldRules field(Attributes parent, String name) {
    FieldPath rest = path.inside(name);
    return rest == null
        ? here().field(parent, name)
        : new PathRules(base.field(parent, name), rest, declaration);
  }

  @Override
  public FieldRules element() {
    return new PathRules(base.element(), path, declaration);
  }

  @Override
  public Set<String> ids(Attributes value) {
    return here().ids(value);
  }

  @Override
  public Set<String> retired(Attributes value) {
    return here().retired(value);
  }

  @Override
  public String nameInType(String storedName) {
    return here().nameInType(storedName);
  }

  @Override
  public Optional<Class<?>> javaType(String storedName) {
    return here().javaType(storedName);
  }

  private FieldRules here() {
    return path.parents().isEmpty() ? declaration.apply(base) : base;
  }
}
