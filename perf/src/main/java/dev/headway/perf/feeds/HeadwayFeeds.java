package dev.headway.perf.feeds;

import dev.headway.Headway;
import dev.headway.conversations.Conversations;
import dev.headway.conversations.Inbox;
import dev.headway.port.Storage;
import dev.headway.timelines.Timeline;
import java.time.Instant;

/** Reports and chats through Headway's public API, with its default settings. */
public final class HeadwayFeeds implements Feeds {
  /**
   * A report.
   *
   * @param state such as OK
   * @param battery in percent
   */
  public record Status(String state, int battery) {}

  /**
   * A message.
   *
   * @param text what it says
   */
  public record Message(String text) {}

  /** What every device reports. */
  public static final Status STATUS = new Status("OK", 87);

  /** It has 200 bytes. */
  static final Message MESSAGE =
      new Message("Shall we leave on Friday, or wait for the weekend?".repeat(4));

  private final Headway headway;
  private final Timeline<Status> devices;
  private final Conversations<Message> conversations;

  /** Starts an instance of its own. */
  public HeadwayFeeds(Storage storage) {
    headway = Headway.on(storage);
    devices = headway.timeline("DEVICE", Status.class);
    conversations = headway.conversations(Message.class);
  }

  /** Returns the timeline, for bulk loads. */
  public Timeline<Status> devices() {
    return devices;
  }

  /** Returns an owner's conversations. */
  public Inbox<Message> of(String owner) {
    return conversations.of(owner);
  }

  @Override
  public void report(String device, Instant time) {
    devices.record(device, time, STATUS);
  }

  @Override
  public int latest(String device) {
    return devices.latest(device).isPresent() ? 1 : 0;
  }

  @Override
  public void start(String owner, String id) {
    of(owner).start(id, "Trip plans");
  }

  @Override
  public void post(String owner, String id) {
    of(owner).post(id, MESSAGE);
  }

  @Override
  public void touch(String owner, String id) {
    of(owner).touch(id);
  }

  @Override
  public int inbox(String owner) {
    return of(owner).recent().page(PAGE).items().size();
  }

  @Override
  public int messages(String owner, String id) {
    return of(owner).messages(id).newestFirst().page(PAGE).items().size();
  }

  @Override
  public void flush() {
    headway.flush();
  }

  @Override
  public void close() {
    headway.close();
  }
}
