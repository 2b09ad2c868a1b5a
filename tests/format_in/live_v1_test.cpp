#include "tests/format_in/loading.hpp"

namespace perftrack::test {
namespace {

struct ReleasedLiveFile {
  std::string ErrorFor(const std::string& contents) const {
    WriteFile(dir / "old.live", contents);
    return ErrorOf([&] { Load(dir / "old.live"); });
  }

  TempDir dir;
  std::string bytes = Shell("gzip -dc " + Quote(SOURCE_DIR "/tests/process/version1.live.gz")).out;
};

BOOST_FIXTURE_TEST_SUITE(live_version_1, ReleasedLiveFile)

BOOST_AUTO_TEST_CASE(DamageIsNamedWithItsByte) {
  const auto with = [&](std::size_t at, std::string_view damage) {
    return ErrorFor(std::string(bytes).replace(at, damage.size(), damage));
  };
  BOOST_CHECK(Says(ErrorFor(bytes.substr(0, 100)), "cut short at byte 100 of 4096"));
  BOOST_CHECK(Says(ErrorFor(bytes.substr(0, 8192)), "cut short at byte 8192"));
  BOOST_CHECK(Says(with(14, "\r"), "one that was edited"));
  BOOST_CHECK(Says(with(38, "\1"), "at byte 0: the command is too long"));
  BOOST_CHECK(Says(with(4096, "\1"), "at byte 4096: a block has a wrong size"));
  BOOST_CHECK(Says(with(4100, "\1"), "at byte 4096: a block uses more than its size"));
  BOOST_CHECK(Says(with(4106, "\xff\xff"), "at byte 4104: a record overruns its block"));
}

BOOST_AUTO_TEST_CASE(ASampledEstimateIsAlsoItsSelfTime) {
  const Snapshot loaded = LoadText(bytes);
  const auto sampled = std::find_if(loaded.begin(), loaded.end(),
                                    [](const Record& r) { return r.kind == Kind::kSampled; });
  BOOST_REQUIRE(sampled != loaded.end());
  BOOST_TEST(!sampled->measures->values.empty());
  BOOST_CHECK(sampled->measures->self_ns == sampled->measures->estimate_ns);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace perftrack::test
