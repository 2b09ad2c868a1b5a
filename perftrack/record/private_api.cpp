#include "perftrack/record/private_api.hpp"

#include "perftrack/record/calibration.hpp"
#include "perftrack/record/clock.hpp"
#include "perftrack/record/last_error.hpp"
#include "perftrack/record/readings.hpp"
#include "perftrack/store/live_file.hpp"

using namespace perftrack;

int perftrack_private_take_snapshot(record::SharedData* data) noexcept {
  return record::StatusOf([&] { *data = record::TakeSnapshot(); });
}

int perftrack_private_take_and_reset(record::SharedData* data) noexcept {
  return record::StatusOf([&] { *data = record::TakeAndReset(); });
}

int perftrack_private_measure_costs(std::shared_ptr<const CostModel>* costs) noexcept {
  return record::StatusOf([&] {
    *costs =
        std::make_shared<CostModel>(record::MeasureCosts([](std::string_view) { return true; }));
  });
}

int perftrack_private_set_clock(std::uint64_t (*read)(void*), void* context,
                                double ticks_per_second) noexcept {
  return record::StatusOf([&] { record::SetClock(read, context, ticks_per_second); });
}

bool perftrack_private_is_live_file(std::string_view first_bytes) noexcept {
  return store::IsLiveFile(first_bytes);
}

int perftrack_private_read_live_file(std::span<const std::string_view> chunks, bool running,
                                     record::SharedData* data) noexcept {
  return record::StatusOf([&] { *data = store::ReadLiveFile(chunks, running).data(); });
}
