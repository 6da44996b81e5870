package decant;

import java.io.IOException;
import java.util.Collections;
import java.util.EnumSet;
import java.util.UUID;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.SparkHadoopUtil;

/**
 * Until YARN has started an application, Spark neither tells its id nor can stop it, and it would
 * stay in its queue after decant has ended. So it gets a tag to be found by.
 */
final class YarnApplication {
  private final String tag = "decant-" + UUID.randomUUID();
  private final SparkConf settings;

  YarnApplication(SparkConf settings) {
    this.settings = settings;
    String others = settings.get("spark.yarn.tags", "");
    settings.set("spark.yarn.tags", others.isEmpty() ? tag : others + "," + tag);
  }

  /** Ends the thread that submits it, which then deletes what it has uploaded. */
  void withdraw(Thread submitter) throws InterruptedException {
    try (YarnClient yarn = YarnClient.createYarnClient()) {
      yarn.init(new YarnConfiguration(SparkHadoopUtil.get().newConfiguration(settings)));
      yarn.start();
      if (!kill(yarn)) {
        submitter.interrupt();
        submitter.join();
        // It may have got as far as that meanwhile.
        kill(yarn);
      }
      submitter.join();
    } catch (IOException | YarnException failure) {
      System.err.println("ERROR cannot withdraw the application: " + failure);
    }
  }

  private boolean kill(YarnClient yarn) throws IOException, YarnException {
    boolean found = false;
    EnumSet<YarnApplicationState> any = EnumSet.allOf(YarnApplicationState.class);
    for (ApplicationReport report : yarn.getApplications(null, any, Collections.singleton(tag))) {
      yarn.killApplication(report.getApplicationId());
      found = true;
    }
    return found;
  }
}
