package dev.headway.contract;

/** Answers requests of every port method. A method reference can implement it; a lambda cannot. */
public interface PortHandler {
  /** Passes each request on to the real storage. */
  PortHandler PROCEED = PortRequest::proceed;

  /** Returns what the library is to see. */
  <R> R handle(PortRequest<?, R> call);

  /** Returns a handler that gives one method to {@code interceptor}, and the others to this. */
  default <C extends PortCall<S>, S> PortHandler with(
      Class<C> method, Interceptor<C, S> interceptor) {
    return new PortHandler() {
      @Override
      @SuppressWarnings("unchecked") // A call of class C returns S, so R is S.
      public <R> R handle(PortRequest<?, R> call) {
        return method.isInstance(call.args())
            ? (R) interceptor.intercept((PortRequest<C, S>) call)
            : PortHandler.this.handle(call);
      }
    };
  }
}
