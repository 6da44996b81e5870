#include <map>
#include <mutex>

#include "base/cancellation.h"
#include "cluster/scheduler.h"
#include "cluster/task.h"
#include "files/scratch_file.h"

namespace decant::cluster {
namespace {

/// A frame in the file of the piece or the job that made it.
struct KeptFrame {
  std::shared_ptr<files::ScratchFile> file;
  uint64_t offset;
  size_t size;
  FrameHeader header;
  size_t input = 0;

  static KeptFrame of(const std::string& frame, const std::shared_ptr<files::ScratchFile>& file) {
    KeptFrame kept{file, file->size(), frame.size(), FrameHeader::of(frame)};
    file->write(frame);
    return kept;
  }

  std::string read() const {
    std::string frame(size, '\0');
    file->read_at(offset, frame.data(), size);
    return frame;
  }
};

using Partitions = std::vector<std::vector<KeptFrame>>;

class LocalScheduler final : public Scheduler {
 public:
  std::string application() const override { return {}; }
  size_t cores(const std::stop_token& /*stop*/) override { return 1; }

  Id upload(std::vector<std::string> frames, const std::stop_token& /*stop*/) override {
    const auto file = std::make_shared<files::ScratchFile>();
    Partitions piece(1);
    for (const std::string& frame : frames) piece[0].push_back(KeptFrame::of(frame, file));
    file->close();
    return keep(std::move(piece));
  }

  Id gather(std::vector<Id> pieces, const std::stop_token& /*stop*/) override {
    Partitions dataset;
    for (const Id piece : pieces) dataset.push_back(find(piece)[0]);
    return keep(std::move(dataset));
  }

  Id view(std::vector<Source> sources, size_t tasks, const std::stop_token& /*stop*/) override {
    Partitions seen(tasks);
    for (size_t input = 0; input < sources.size(); ++input) {
      const auto& [dataset, channel, bases] = sources[input];
      const Partitions& partitions = find(dataset);
      for (size_t partition = 0; partition < partitions.size(); ++partition) {
        for (const KeptFrame& frame : partitions[partition]) {
          if (frame.header.channel != channel) continue;
          const size_t task = bases.empty() ? partition : bases[partition] + frame.header.bucket;
          seen.at(task).emplace_back(frame).input = input;
        }
      }
    }
    return keep(std::move(seen));
  }

  Id run(Job job, const Follower& follow, const std::stop_token& stop) override {
    const auto stage = from_wire<Stage>(job.stage);
    const auto file = std::make_shared<files::ScratchFile>();
    Partitions dataset(job.tasks.size());
    std::mutex writing;
    for (size_t task = 0; task < job.tasks.size(); ++task) {
      if (job.tasks[task].empty()) continue;
      const std::vector<KeptFrame> frames = input_of(job, task);
      size_t next = 0;
      const auto input = [&]() -> std::optional<std::pair<size_t, std::string>> {
        if (next == frames.size()) return std::nullopt;
        const KeptFrame& frame = frames[next++];
        return std::pair(frame.input, frame.read());
      };
      const auto output = [&](const std::string& frame) {
        const std::scoped_lock lock(writing);
        dataset[task].push_back(KeptFrame::of(frame, file));
      };
      if (!follow(task,
                  to_wire(run_task(stage, from_wire<Task>(job.tasks[task]), input, output, stop))))
        break;
    }
    file->close();
    return keep(std::move(dataset));
  }

  std::vector<std::string> fetch(Id view, size_t task, const std::stop_token& stop) override {
    throw_if_stopped(stop);
    std::vector<std::string> frames;
    for (const KeptFrame& frame : find(view)[task]) frames.push_back(frame.read());
    return frames;
  }

  void release(std::vector<Id> made) noexcept override {
    const std::scoped_lock lock(mutex_);
    for (const Id id : made) kept_.erase(id);
  }

 private:
  std::vector<KeptFrame> input_of(const Job& job, size_t task) {
    std::vector<KeptFrame> frames;
    for (size_t side = 0; side < job.sides.size(); ++side) {
      for (const Id piece : job.sides[side]) {
        for (const KeptFrame& frame : find(piece)[0]) frames.emplace_back(frame).input = side;
      }
    }
    if (job.view == 0) return frames;
    for (const KeptFrame& frame : find(job.view)[task])
      frames.emplace_back(frame).input += job.sides.size();
    return frames;
  }

  Id keep(Partitions partitions) {
    const std::scoped_lock lock(mutex_);
    kept_[++last_] = std::move(partitions);
    return last_;
  }

  const Partitions& find(Id id) {
    const std::scoped_lock lock(mutex_);
    return kept_.at(id);
  }

  std::mutex mutex_;
  std::map<Id, Partitions> kept_;
  Id last_ = 0;
};

}  // namespace

std::unique_ptr<Scheduler> local_scheduler() { return std::make_unique<LocalScheduler>(); }

}  // namespace decant::cluster
