package io.skewscope.agent.run;

import io.skewscope.core.event.Event;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Carries events to the engine's thread, bounded in bytes and without ever blocking a sender. When
 * it is full, details are dropped and counted; starts and ends of anything but a task always get
 * in.
 */
public final class Inbox {
  /** About what one task's event holds on to, with its place in the queue. */
  public static final int SMALL = 150;

  private static final long CAPACITY_BYTES = 20L << 20;
  private static final long KEEPING_UP_BYTES = 4L << 20;

  /** An event that is made on the engine's thread, from objects of Spark's that weigh this much. */
  private record Deferred(long bytes, Supplier<? extends Event> make) {}

  private final Queue<Object> queue = new ConcurrentLinkedQueue<>();
  private final AtomicLong bytes = new AtomicLong();
  private final AtomicLong dropped = new AtomicLong();
  private volatile boolean closed;
  private volatile @Nullable Thread reader;

  public void add(Event event) {
    put(event, SMALL);
  }

  public void add(long weight, Supplier<? extends Event> event) {
    put(new Deferred(weight, event), weight);
  }

  /** Adds the event if there is room, and counts it as dropped if not. */
  public void offer(Event event) {
    if (admits(SMALL)) {
      add(event);
    }
  }

  public void offer(long weight, Supplier<? extends Event> event) {
    if (admits(weight)) {
      add(weight, event);
    }
  }

  /** Whether something this heavy would leave most of the room to the small events. */
  public boolean hasRoomFor(long weight) {
    long held = bytes.get();
    return held < KEEPING_UP_BYTES || held + weight < CAPACITY_BYTES / 2;
  }

  /** Whether the engine is keeping up, so that Spark's own objects can wait here. */
  public boolean isNearlyEmpty() {
    return bytes.get() < KEEPING_UP_BYTES;
  }

  /** Counts an event that did not get here. */
  public void countDropped() {
    dropped.incrementAndGet();
  }

  private boolean admits(long weight) {
    boolean fits = bytes.get() + weight <= CAPACITY_BYTES;
    if (!fits) {
      countDropped();
    }
    return fits;
  }

  private void put(Object item, long weight) {
    if (!closed) {
      bytes.addAndGet(weight);
      queue.add(item);
    }
  }

  /** Ends the reader's sleep, for an event that should not wait. */
  public void wake() {
    LockSupport.unpark(reader);
  }

  void sleep(long nanos) {
    reader = Thread.currentThread();
    LockSupport.parkNanos(nanos);
  }

  /** The next event, or null if there is none now. */
  @Nullable Event poll() {
    Object item = queue.poll();
    if (item instanceof Deferred deferred) {
      bytes.addAndGet(-deferred.bytes());
      return deferred.make().get();
    } else if (item != null) {
      bytes.addAndGet(-SMALL);
    }
    return (Event) item;
  }

  /** How many were dropped since the last call. */
  long takeDropped() {
    return dropped.getAndSet(0);
  }

  /** With no one left to read, nothing may pile up. */
  public void close() {
    closed = true;
    queue.clear();
  }
}
