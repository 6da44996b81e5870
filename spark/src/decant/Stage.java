package decant;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.function.Function2;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.CollectionAccumulator;
import scala.Tuple2;

/** What Spark runs for each partition: one decant process, between the frames that it reads and writes. */
final class Stage implements Function2<Integer, Iterator<Tuple2<Long, byte[]>>, Iterator<byte[]>> {
  private static final long serialVersionUID = 1;

  /** A path where the executor is this process, and otherwise the name of a shipped file. */
  final String program;
  final byte[] description;
  /** An empty one has nothing to do. */
  final byte[][] tasks;
  /** For each input that every task gets whole, its pieces. */
  final List<List<Broadcast<byte[][]>>> sides;
  final CollectionAccumulator<Tuple2<Integer, byte[]>> reports;
  /** How often Spark runs a task that fails. */
  final int attempts;

  Stage(
      String program,
      byte[] description,
      byte[][] tasks,
      List<List<Broadcast<byte[][]>>> sides,
      CollectionAccumulator<Tuple2<Integer, byte[]>> reports,
      int attempts) {
    this.program = program;
    this.description = description;
    this.tasks = tasks;
    this.sides = sides;
    this.reports = reports;
    this.attempts = attempts;
  }

  @Override
  public Iterator<byte[]> call(Integer task, Iterator<Tuple2<Long, byte[]>> input) throws Exception {
    return tasks[task].length == 0 ? Collections.emptyIterator() : new Attempt(this, task, input);
  }
}
