package dev.headway.engine;

import dev.headway.engine.commit.CommitLoop;
import dev.headway.engine.queue.WriteQueue;
import dev.headway.engine.write.Waiting;
import dev.headway.scheduling.Scheduler;

/**
 * Passes one queue's calls to its commit loop, and each step's answers back. The queue runs it on
 * one thread at a time, and again after each pause.
 */
record QueueWorker(WriteQueue queue, CommitLoop loop, Scheduler scheduler) implements Runnable {
  /** After this many, a busy queue lets those that have no thread yet go first. */
  private static final int STEPS_PER_TASK = 64;

  @Override
  public void run() {
    for (int steps = 0; steps < STEPS_PER_TASK || !loop.isBetweenCommits(); steps++) {
      Waiting waiting = queue.waiting();
      if (waiting.calls().isEmpty()) {
        loop.stop();
        if (queue.rest()) {
          return;
        }
      } else if (queue.apply(loop.step(waiting))) {
        return;
      }
    }
    scheduler.executeLast(this);
  }
}
