package decant;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterators;
import java.util.stream.StreamSupport;
import org.apache.spark.Partitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/**
 * Brings frames to the tasks that read them. A frame's key is its task, its input, the partition
 * that it comes from and its number there, so that sorting by key keeps the order of the rows.
 */
final class Views {
  private static final int TASK_SHIFT = 41;
  private static final int INPUT_SHIFT = 40;
  private static final int PARTITION_SHIFT = 24;

  private Views() {}

  static long inputOf(long key) {
    return (key >> INPUT_SHIFT) & 1;
  }

  /** One channel's frames, left where they are. */
  static JavaPairRDD<Long, byte[]> inPlace(JavaRDD<byte[]> dataset, long channel) {
    return dataset.filter(frame -> Wire.channelOf(frame) == channel).mapToPair(frame -> new Tuple2<>(0L, frame));
  }

  /** One channel's frames, each for the task that its partition's base and its bucket add up to. */
  static JavaPairRDD<Long, byte[]> addressed(JavaRDD<byte[]> dataset, long channel, long input, long[] bases) {
    return JavaPairRDD.fromJavaRDD(
        dataset.mapPartitionsWithIndex((partition, frames) -> keyed(frames, channel, input, partition, bases), false));
  }

  static JavaPairRDD<Long, byte[]> shuffled(List<JavaPairRDD<Long, byte[]>> inputs, int tasks) {
    JavaPairRDD<Long, byte[]> all = inputs.get(0);
    for (JavaPairRDD<Long, byte[]> more : inputs.subList(1, inputs.size())) {
      all = all.union(more);
    }
    return all.repartitionAndSortWithinPartitions(new ByTask(tasks));
  }

  static Iterator<Tuple2<Long, byte[]>> nothing() {
    return Collections.emptyIterator();
  }

  private static Iterator<Tuple2<Long, byte[]>> keyed(
      Iterator<byte[]> frames, long channel, long input, long partition, long[] bases) {
    long[] next = {input << INPUT_SHIFT | partition << PARTITION_SHIFT};
    return StreamSupport.stream(Spliterators.spliteratorUnknownSize(frames, 0), false)
        .filter(frame -> Wire.channelOf(frame) == channel)
        .map(frame -> new Tuple2<>((bases[(int) partition] + Wire.bucketOf(frame)) << TASK_SHIFT | next[0]++, frame))
        .iterator();
  }

  private static final class ByTask extends Partitioner {
    private static final long serialVersionUID = 1;
    private final int tasks;

    ByTask(int tasks) {
      this.tasks = tasks;
    }

    @Override
    public int numPartitions() {
      return tasks;
    }

    @Override
    public int getPartition(Object key) {
      return (int) ((Long) key >> TASK_SHIFT);
    }
  }
}
