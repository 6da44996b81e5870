package decant;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkFiles;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskContext$;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.TaskCompletionListener;
import scala.Tuple2;

/** One run of `decant task`. It gives the frames that the process writes, and records its report. */
final class Attempt implements Iterator<byte[]> {
  private static final long END = -1;
  /** The exit status for a failure that another attempt might not meet. */
  private static final int WORTH_A_RETRY = 75;
  private static final int BUFFER_BYTES = 1 << 16;

  private final Stage stage;
  private final int task;
  private final TaskContext context = TaskContext.get();
  private final File errors = File.createTempFile("decant-", ".err");
  private final Process process;
  private final DataInputStream output;
  private final Thread feeder;
  private volatile Throwable feedingFailure;
  private byte[] next;
  private boolean ended;

  Attempt(Stage stage, int task, Iterator<Tuple2<Long, byte[]>> input) throws IOException {
    this.stage = stage;
    this.task = task;
    process = start();
    output = new DataInputStream(new BufferedInputStream(process.getInputStream(), BUFFER_BYTES));
    feeder = new Thread(() -> feed(input), "decant feeder");
    context.addTaskCompletionListener((TaskCompletionListener) ignored -> clean());
    for (Thread thread : new Thread[] {feeder, new Thread(this::watch, "decant watcher")}) {
      thread.setDaemon(true);
      thread.start();
    }
  }

  private Process start() throws IOException {
    boolean isShipped = !stage.program.startsWith("/");
    File program = new File(isShipped ? SparkFiles.get(stage.program) : stage.program).getAbsoluteFile();
    ProcessBuilder builder = new ProcessBuilder(program.getPath(), "task").redirectError(errors);
    if (isShipped) {
      builder.environment().put("LD_LIBRARY_PATH", program.getParent());
    }
    builder.environment().put("DECANT_CORES", Integer.toString(context.cpus()));
    // On YARN that is the container's own folder, on the disks that are meant for such files.
    builder.environment().putIfAbsent("TMPDIR", errors.getAbsoluteFile().getParent());
    builder.environment().remove("DECANT_PLUGINS");
    return builder.start();
  }

  private void feed(Iterator<Tuple2<Long, byte[]>> input) {
    // Spark's iterators look for their task on the thread that reads them.
    TaskContext$.MODULE$.setTaskContext(context);
    try (DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(process.getOutputStream(), BUFFER_BYTES))) {
      try {
        writeInput(input, out);
      } catch (Throwable failure) {
        // A broken pipe only means that the process has ended, and it tells why.
        if (!(failure instanceof BrokenPipe)) {
          feedingFailure = failure;
          process.destroyForcibly();
        }
      }
    } catch (IOException closed) {
      return;
    }
  }

  private void writeInput(Iterator<Tuple2<Long, byte[]>> input, DataOutputStream out) throws BrokenPipe {
    send(out, 0, stage.description);
    send(out, 0, stage.tasks[task]);
    for (int side = 0; side < stage.sides.size(); side++) {
      for (Broadcast<byte[][]> piece : stage.sides.get(side)) {
        for (byte[] frame : piece.value()) {
          send(out, side, frame);
        }
      }
    }
    while (input.hasNext()) {
      Tuple2<Long, byte[]> frame = input.next();
      send(out, stage.sides.size() + Views.inputOf(frame._1()), frame._2());
    }
    send(out, END, new byte[0]);
  }

  private static void send(DataOutputStream out, long input, byte[] frame) throws BrokenPipe {
    try {
      Wire.write(out, input);
      Wire.write(out, frame);
    } catch (IOException failure) {
      throw new BrokenPipe();
    }
  }

  /** A thread that waits on a pipe does not notice that Spark has killed its task. */
  private void watch() {
    try {
      while (!process.waitFor(100, TimeUnit.MILLISECONDS)) {
        if (context.isInterrupted()) {
          process.destroyForcibly();
        }
      }
    } catch (InterruptedException interrupted) {
      process.destroyForcibly();
    }
  }

  private void clean() {
    process.destroyForcibly();
    errors.delete();
    try {
      // Spark is about to free what the feeder reads.
      feeder.interrupt();
      feeder.join();
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public boolean hasNext() {
    if (next != null || ended) {
      return !ended;
    }
    byte[] report = null;
    try {
      long kind = Wire.number(output);
      next = Wire.bytes(output);
      if (kind != END) {
        return true;
      }
      report = next;
    } catch (EOFException cut) {
      next = null;
    } catch (IOException failure) {
      if (feedingFailure == null) {
        throw new UncheckedIOException(failure);
      }
    }
    ended = true;
    conclude(report);
    return false;
  }

  private void conclude(byte[] report) {
    try {
      int status = process.waitFor();
      if (feedingFailure != null) {
        // As it is, so that Spark makes a lost shuffle file again.
        Attempt.<RuntimeException>rethrow(feedingFailure);
      }
      boolean isLast = context.attemptNumber() + 1 >= stage.attempts;
      if (report == null || !(status == 0 || (status == WORTH_A_RETRY && isLast))) {
        String said = new String(Files.readAllBytes(errors.toPath()), StandardCharsets.UTF_8);
        throw new IOException("decant ended with status " + status + ": " + said.trim());
      }
      stage.reports.add(new Tuple2<>(task, report));
    } catch (IOException | InterruptedException failure) {
      Attempt.<RuntimeException>rethrow(failure);
    }
  }

  @SuppressWarnings("unchecked")
  private static <T extends Throwable> void rethrow(Throwable failure) throws T {
    throw (T) failure;
  }

  @Override
  public byte[] next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    byte[] frame = next;
    next = null;
    return frame;
  }

  private static final class BrokenPipe extends Exception {
    private static final long serialVersionUID = 1;
  }
}
