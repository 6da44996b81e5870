#include <atomic>
#include <condition_variable>

#include "base/cancellation.h"
#include "base/secrets.h"
#include "base/wire.h"
#include "cluster/pipe.h"
#include "cluster/scheduler.h"
#include "cluster/spark_submit.h"
#include "files/volume.h"

namespace decant::cluster {

void transfer(Wire& wire, Scheduler::Source& source) {
  wire(source.dataset, source.channel, source.bases);
}

namespace {

// As in spark/src/decant/Launcher.java.
enum class Request { Start, Upload, Gather, View, Run, Fetch, Cancel, Release, Cores };

struct Reply {
  enum class Kind { Item, Done, Failed };

  Kind kind;
  int64_t number;
  std::string bytes;
};

class SparkScheduler final : public Scheduler {
 public:
  SparkScheduler(const Settings& settings, const Log& log)
      : submit_(settings, log), reader_([this] { read_replies(); }) {}
  SparkScheduler(const SparkScheduler&) = delete;
  SparkScheduler& operator=(const SparkScheduler&) = delete;
  ~SparkScheduler() override { submit_.end(); }

  void start(const Settings& settings, const std::stop_token& stop) {
    auto secrets = settings.spark;
    std::erase_if(secrets, [](const auto& setting) { return !names_a_secret(setting.first); });
    std::vector<std::string> files = engine_files();
    size_t memory = settings.memory;
    await(ask(Request::Start, secrets, files, memory), stop, [&](Reply& id) {
      application_ = id.bytes;
      return true;
    });
  }

  std::string application() const override { return application_; }

  size_t cores(const std::stop_token& stop) override {
    size_t count = 1;
    await(ask(Request::Cores), stop, [&](Reply& cores) {
      count = std::max<int64_t>(cores.number, 1);
      return true;
    });
    return count;
  }

  Id upload(std::vector<std::string> frames, const std::stop_token& stop) override {
    return await(ask(Request::Upload, frames), stop);
  }
  Id gather(std::vector<Id> pieces, const std::stop_token& stop) override {
    return await(ask(Request::Gather, pieces), stop);
  }
  Id view(std::vector<Source> sources, size_t tasks, const std::stop_token& stop) override {
    return await(ask(Request::View, tasks, sources), stop);
  }

  Id run(Job job, const Follower& follow, const std::stop_token& stop) override {
    return await(ask(Request::Run, job.title, job.stage, job.tasks, job.view, job.sides), stop,
                 [&](Reply& report) { return follow(report.number, report.bytes); });
  }

  std::vector<std::string> fetch(Id view, size_t task, const std::stop_token& stop) override {
    std::vector<std::string> frames;
    await(ask(Request::Fetch, view, task), stop, [&](Reply& frame) {
      frames.push_back(std::move(frame.bytes));
      return true;
    });
    return frames;
  }

  void release(std::vector<Id> made) noexcept override {
    files::quietly([&] { forget(ask(Request::Release, made)); });
  }

 private:
  template <typename... Values>
  Id ask(Request request, Values&... values) {
    Id id = ++last_;
    Wire wire;
    wire(request, id, values...);
    {
      const std::scoped_lock lock(mutex_);
      replies_[id];
    }
    // If the launcher has ended, waiting for the reply tells so.
    const std::scoped_lock lock(asking_);
    write_all(submit_.requests(), wire.written());
    return id;
  }

  void forget(Id id) {
    const std::scoped_lock lock(mutex_);
    replies_.erase(id);
  }

  /// Hands each item of the reply to `take`, until that says no more.
  Id await(Id id, const std::stop_token& stop, const std::function<bool(Reply&)>& take = {}) {
    Reply reply{};
    const auto leave = [&] {
      if (reply.kind != Reply::Kind::Done) forget(ask(Request::Cancel, id));
      forget(id);
    };
    try {
      while ((reply = next_reply(id, stop)).kind == Reply::Kind::Item && take(reply)) {
      }
    } catch (...) {
      leave();
      throw;
    }
    leave();
    if (reply.kind != Reply::Kind::Failed) return id;
    throw with_last_words(
        Error("cluster", "Spark failed: {}", reply.bytes.substr(0, reply.bytes.find('\n'))));
  }

  Reply next_reply(Id id, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    std::deque<Reply>& waiting = replies_[id];
    if (!changed_.wait(lock, stop, [&] { return !waiting.empty() || has_ended_; }))
      throw Cancelled{};
    if (waiting.empty()) {
      lock.unlock();
      throw with_last_words(Error("cluster", "Spark has ended"));
    }
    Reply reply = std::move(waiting.front());
    waiting.pop_front();
    return reply;
  }

  Error with_last_words(Error error) {
    for (const std::string& line : submit_.last_words()) error.note(line);
    return error.help("--level Detailed shows all that Spark logs");
  }

  void read_replies() {
    for (bool goes_on = true; goes_on; changed_.notify_all()) {
      const int pipe = submit_.replies();
      const auto id = read_number(pipe);
      const auto kind = read_number(pipe);
      const auto number = read_number(pipe);
      auto bytes = read_text(pipe);
      const std::scoped_lock lock(mutex_);
      goes_on = id && kind && number && bytes;
      has_ended_ = !goes_on;
      if (goes_on && replies_.contains(*id)) {
        replies_[*id].push_back({static_cast<Reply::Kind>(*kind), *number, std::move(*bytes)});
      }
    }
  }

  SparkSubmit submit_;
  std::string application_;
  std::atomic<Id> last_ = 0;
  std::mutex asking_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::map<Id, std::deque<Reply>> replies_;
  bool has_ended_ = false;
  std::jthread reader_;
};

}  // namespace

std::unique_ptr<Scheduler> spark_scheduler(const Settings& settings, const Log& log,
                                           const std::stop_token& stop) {
  auto scheduler = std::make_unique<SparkScheduler>(settings, log);
  scheduler->start(settings, stop);
  return scheduler;
}

}  // namespace decant::cluster
