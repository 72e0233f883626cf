package io.skewscope.agent.run;

import io.skewscope.core.engine.Engine;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What other threads ask of the engine. Each is answered once the events before it are in. */
public final class Questions {
  record Question<T>(Function<Engine, T> work, CompletableFuture<T> answer) {
    void put(Engine engine) {
      try {
        if (!answer.isDone()) {
          answer.complete(work.apply(engine));
        }
      } catch (Throwable fault) {
        answer.completeExceptionally(fault);
      }
    }
  }

  private final Queue<Question<?>> waiting = new ConcurrentLinkedQueue<>();
  private volatile @Nullable Engine finished;

  public <T> CompletableFuture<T> ask(Function<Engine, T> work) {
    Question<T> question = new Question<>(work, new CompletableFuture<>());
    waiting.add(question);
    Engine engine = finished;
    if (engine != null) {
      answer(waiting(), engine);
    }
    return question.answer();
  }

  List<Question<?>> waiting() {
    return List.copyOf(waiting);
  }

  /** Whoever uses the engine after its thread has ended holds its lock. */
  void answer(List<Question<?>> questions, Engine engine) {
    synchronized (engine) {
      questions.forEach(question -> question.put(engine));
    }
    waiting.removeAll(questions);
  }

  /** No more events will come, so askers use the engine themselves from now on. */
  void finish(Engine engine) {
    finished = engine;
    answer(waiting(), engine);
  }
}
