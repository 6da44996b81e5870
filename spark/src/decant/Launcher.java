package decant;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.util.CollectionAccumulator;
import scala.Tuple2;

/**
 * The Spark application of one decant command. It does what src/cluster/spark_scheduler.cpp asks on
 * descriptor 3, and answers on descriptor 4. A request's number also names what it makes.
 */
public final class Launcher {
  private enum Request { START, UPLOAD, GATHER, VIEW, RUN, FETCH, CANCEL, RELEASE, CORES }

  private enum Reply { ITEM, DONE, FAILED }

  /** What a task takes beyond --memory: the program, and rows on their way. */
  private static final long TASK_OVERHEAD_MB = 256;

  private final DataInputStream in;
  private final DataOutputStream out;
  private final Map<Long, Broadcast<byte[][]>> pieces = new ConcurrentHashMap<>();
  private final Map<Long, JavaRDD<byte[]>> datasets = new ConcurrentHashMap<>();
  private final Map<Long, JavaPairRDD<Long, byte[]>> views = new ConcurrentHashMap<>();
  private final Map<Long, JavaFutureAction<Void>> jobs = new ConcurrentHashMap<>();
  private volatile JavaSparkContext spark;
  private volatile String program;
  private Thread starter;
  private YarnApplication onYarn;

  private Launcher() throws IOException {
    in = new DataInputStream(new BufferedInputStream(new FileInputStream("/dev/fd/3"), 1 << 16));
    out = new DataOutputStream(new BufferedOutputStream(new FileOutputStream("/dev/fd/4"), 1 << 16));
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Launcher launcher = new Launcher();
    try {
      while (true) {
        launcher.obey();
      }
    } catch (EOFException decantHasEnded) {
      launcher.stop();
      System.exit(0);
    }
  }

  private void stop() throws InterruptedException {
    if (spark == null && onYarn != null && starter.isAlive()) {
      onYarn.withdraw(starter);
    }
    if (spark != null) {
      spark.stop();
    }
  }

  private void obey() throws IOException {
    Request request = Request.values()[Wire.count(in)];
    long id = Wire.number(in);
    try {
      obey(request, id);
    } catch (EOFException decantHasEnded) {
      throw decantHasEnded;
    } catch (Exception failure) {
      fail(id, failure);
    }
  }

  private void obey(Request request, long id) throws IOException {
    switch (request) {
      case RUN:
        run(id);
        return;
      case FETCH:
        fetch(id);
        return;
      case START:
        start(id);
        return;
      case UPLOAD:
        pieces.put(id, spark.broadcast(Wire.list(in)));
        break;
      case GATHER:
        datasets.put(id, gather(piecesNamed(Wire.numbers(in))));
        break;
      case VIEW:
        view(id);
        break;
      case CANCEL:
        JavaFutureAction<Void> job = jobs.get(Wire.number(in));
        if (job != null) {
          job.cancel(true);
        }
        break;
      case RELEASE:
        release(Wire.numbers(in));
        break;
      default:
        reply(id, Reply.ITEM, spark.defaultParallelism(), new byte[0]);
    }
    reply(id, Reply.DONE, 0, new byte[0]);
  }

  private void start(long id) throws IOException {
    SparkConf settings = new SparkConf();
    for (int count = Wire.count(in); count > 0; count--) {
      settings.set(Wire.text(in), Wire.text(in));
    }
    List<File> files = new ArrayList<>();
    for (int count = Wire.count(in); count > 0; count--) {
      files.add(new File(Wire.text(in)));
    }
    long taskBytes = Wire.number(in);
    // Executors of other applications have their own copies, so Spark's cache would only add one.
    settings.setIfMissing("spark.files.useFetchCache", "false");
    String master = settings.get("spark.master");
    if (master.equals("yarn") || master.startsWith("k8s://")) {
      makeRoomForTasks(settings, taskBytes);
    }
    onYarn = master.equals("yarn") ? new YarnApplication(settings) : null;
    // It may wait in a queue for hours, and decant may end meanwhile.
    starter = inBackground(id, () -> connect(id, settings, files));
  }

  /** A container that outgrows its memory is killed, and Spark counts only its own. */
  private static void makeRoomForTasks(SparkConf settings, long taskBytes) {
    double factor = settings.getDouble("spark.executor.memoryOverheadFactor", 0.1);
    long heap = settings.getSizeAsMb("spark.executor.memory", "1g");
    long least = settings.getSizeAsMb("spark.executor.minMemoryOverhead", "384m");
    long own = Math.max(least, (long) (heap * factor));
    int tasks = settings.getInt("spark.executor.cores", 1) / settings.getInt("spark.task.cpus", 1);
    long all = own + tasks * ((taskBytes >> 20) + TASK_OVERHEAD_MB);
    settings.setIfMissing("spark.executor.memoryOverhead", all + "m");
  }

  private void connect(long id, SparkConf settings, List<File> files) {
    spark = new JavaSparkContext(settings);
    program = spark.isLocal() ? files.get(0).getPath() : files.get(0).getName();
    if (!spark.isLocal()) {
      files.forEach(file -> spark.addFile(file.toURI().toString()));
    }
    reply(id, Reply.ITEM, 0, spark.sc().applicationId().getBytes(StandardCharsets.UTF_8));
  }

  private List<Broadcast<byte[][]>> piecesNamed(long[] ids) {
    List<Broadcast<byte[][]>> named = new ArrayList<>();
    for (long id : ids) {
      named.add(pieces.get(id));
    }
    return named;
  }

  private JavaRDD<Integer> empty(int partitions) {
    return spark.parallelize(Collections.<Integer>emptyList(), partitions);
  }

  private JavaRDD<byte[]> gather(List<Broadcast<byte[][]>> all) {
    return empty(all.size())
        .mapPartitionsWithIndex((partition, none) -> Arrays.asList(all.get(partition).value()).iterator(), false);
  }

  private void view(long id) throws IOException {
    int tasks = Wire.count(in);
    List<JavaPairRDD<Long, byte[]>> inputs = new ArrayList<>();
    boolean moves = false;
    for (int count = Wire.count(in); count > 0; count--) {
      JavaRDD<byte[]> dataset = datasets.get(Wire.number(in));
      long channel = Wire.number(in);
      long[] bases = Wire.numbers(in);
      moves = bases.length > 0;
      inputs.add(moves ? Views.addressed(dataset, channel, inputs.size(), bases) : Views.inPlace(dataset, channel));
    }
    views.put(id, moves ? Views.shuffled(inputs, tasks) : inputs.get(0));
  }

  private void run(long id) throws IOException {
    String title = Wire.text(in);
    byte[] description = Wire.bytes(in);
    byte[][] tasks = Wire.list(in);
    JavaPairRDD<Long, byte[]> input = views.get(Wire.number(in));
    List<List<Broadcast<byte[][]>>> sides = new ArrayList<>();
    for (int count = Wire.count(in); count > 0; count--) {
      sides.add(piecesNamed(Wire.numbers(in)));
    }
    if (input == null) {
      input = empty(tasks.length).mapPartitionsToPair(none -> Views.nothing());
    }
    // Without a name, an accumulator shows on no page and in no event log.
    CollectionAccumulator<Tuple2<Integer, byte[]>> reports = spark.sc().collectionAccumulator();
    int attempts = spark.isLocal() ? 1 : spark.getConf().getInt("spark.task.maxFailures", 4);
    JavaRDD<byte[]> output =
        input.mapPartitionsWithIndex(new Stage(program, description, tasks, sides, reports, attempts), false);
    datasets.put(id, output.persist(StorageLevel.DISK_ONLY()));
    spark.setJobDescription(title);
    JavaFutureAction<Void> job = output.foreachPartitionAsync(frames -> {});
    jobs.put(id, job);
    inBackground(id, () -> follow(id, job, reports));
  }

  /** Passes each report on as its task ends. Spark counts only the attempt that won. */
  private void follow(long id, JavaFutureAction<Void> job, CollectionAccumulator<Tuple2<Integer, byte[]>> reports)
      throws Exception {
    try {
      int told = 0;
      for (boolean ended = false; !ended; ) {
        try {
          job.get(50, TimeUnit.MILLISECONDS);
          ended = true;
        } catch (TimeoutException stillRunning) {
          ended = false;
        }
        for (List<Tuple2<Integer, byte[]>> all = reports.value(); told < all.size(); told++) {
          reply(id, Reply.ITEM, all.get(told)._1(), all.get(told)._2());
        }
      }
    } finally {
      jobs.remove(id);
    }
  }

  private void fetch(long id) throws IOException {
    JavaRDD<byte[]> frames = views.get(Wire.number(in)).values();
    int[] partition = {Wire.count(in)};
    inBackground(
        id,
        () -> {
          spark.setJobDescription("rows for the driver");
          for (byte[] frame : frames.collectPartitions(partition)[0]) {
            reply(id, Reply.ITEM, 0, frame);
          }
        });
  }

  private void release(long[] ids) {
    for (long id : ids) {
      views.remove(id);
      if (datasets.containsKey(id)) {
        datasets.remove(id).unpersist(false);
      }
      if (pieces.containsKey(id)) {
        pieces.remove(id).destroy(false);
      }
    }
  }

  private interface Work {
    void run() throws Exception;
  }

  private Thread inBackground(long id, Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
                reply(id, Reply.DONE, 0, new byte[0]);
              } catch (Throwable failure) {
                fail(id, failure);
              }
            });
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  private void fail(long id, Throwable failure) {
    Throwable cause = failure instanceof ExecutionException ? failure.getCause() : failure;
    String text = cause.getMessage() == null ? cause.toString() : cause.getMessage();
    reply(id, Reply.FAILED, 0, text.getBytes(StandardCharsets.UTF_8));
  }

  private synchronized void reply(long id, Reply kind, long number, byte[] bytes) {
    try {
      Wire.write(out, id);
      Wire.write(out, kind.ordinal());
      Wire.write(out, number);
      Wire.write(out, bytes);
      out.flush();
    } catch (IOException decantHasEnded) {
      // The main thread is about to find the other pipe closed, and stops Spark.
      return;
    }
  }
}
