#include "tests/format_in/loading.hpp"

namespace perftrack::test {
namespace {

using Seconds = std::chrono::duration<double>;

CostModel LoadCostsText(std::string_view text) {
  const TempDir dir;
  WriteFile(dir / "costs.json", text);
  return LoadCosts(dir / "costs.json");
}

std::string CostsFile(const std::string& members) {
  return "{\"format\":\"perftrack-costs\",\"version\":1,\n\"seconds_per_event\":{" + members + "}}";
}

BOOST_AUTO_TEST_SUITE(costs)

BOOST_AUTO_TEST_CASE(SaveThenLoadKeepsEveryCost) {
  const CostModel saved =
      CostModel::Dlr().Set("a\\n\"\n\xff", Seconds(1e-15)).Set("", Seconds(3600));
  std::ostringstream out;
  SaveCosts(saved, out);
  const CostModel loaded = LoadCostsText(out.str());
  BOOST_REQUIRE(loaded.prices().size() == 5);
  for (std::size_t i = 0; i < 5; ++i) {
    Price expected = saved.prices()[i];
    expected.source = CostSource::kFile;
    BOOST_CHECK(loaded.prices()[i] == expected);
  }
}

BOOST_AUTO_TEST_CASE(AnEditedFileLoads) {
  const CostModel loaded = LoadCostsText(AsOnWindows(CostsFile(R"("GC": 0.00004, "IO": 2)")));
  BOOST_REQUIRE(loaded.prices().size() == 2);
  BOOST_TEST(loaded.prices()[0].lowest_fs == 40'000'000'000U);
  BOOST_TEST(loaded.prices()[1].lowest_fs == 2'000'000'000'000'000U);
}

BOOST_AUTO_TEST_CASE(MistakesAreNamed) {
  const auto error = [](const std::string& text) { return ErrorOf([&] { LoadCostsText(text); }); };
  BOOST_CHECK(
      Says(error(CostsFile(R"("GC":-1)")), "costs.json: line 2, column 22: the cost of GC"));
  BOOST_CHECK(Says(error(CostsFile(R"("GC":"40us")")), R"(but found the string "40us")"));
  BOOST_CHECK(Says(error(CostsFile(R"("GC":1,"GC":2)")), R"("GC" is given twice)"));
  BOOST_CHECK(Says(error(CostsFile(R"("GC":1,)")), "invalid JSON"));
  BOOST_CHECK(Says(error(Data("version-1.json")), "is not a costs file"));
  BOOST_CHECK(Says(ErrorOf([] { LoadCosts("absent.json"); }), "absent.json: cannot open"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace perftrack::test
