#include <boost/test/unit_test.hpp>
#include <regex>

#include "perftrack/text/escape.hpp"
#include "tests/format_out/examples.hpp"

namespace perftrack::test {

BOOST_AUTO_TEST_CASE(CsvOfEveryKind) {
  BOOST_TEST(Report(Small(), {.format = "csv"}) ==
             "category,key,kind,count,sum,min,max,p50,p90,p99,recursive,self,"
             "timed,estimate,margin,module,total,open,lower_bound\r\n"
             "Binding,miss,event,500,,,,,,,,,,,,,,,\r\n"
             "GC,major,event,3,,,,,,,,,,120000,,,,,\r\n"
             "GC,minor,event,9,,,,,,,,,,360000,,,,,\r\n"
             "Heap,size,value,4,316,-5,120,100,120,120,,,,,,,,,\r\n"
             "Hot,decode,sampled,1000,100,50,50,50,50,50,0,50000,2,50000,1960,,,0,\r\n"
             "Phase,lex,timer,1,2000,2000,2000,2000,2000,2000,0,2000,1,,,,2000,0,\r\n"
             "Phase,main,timer,1,10000,10000,10000,10000,10000,10000,0,4000,1,,,,10000,0,\r\n"
             "Phase,parse,timer,3,6000,3000,3000,3000,3000,3000,1,4000,2,,,,6000,0,\r\n");
}

BOOST_AUTO_TEST_CASE(CsvKeysReadBackAndNeverRun) {
  const auto lines = Lines(Report(AwkwardEvents(), {.format = "csv"}));
  BOOST_REQUIRE(lines.size() == AwkwardNames().size() + 1);
  const std::regex row(R"re(c,(?:([^",;]*)|"((?:[^"]|"")*)"),event,(\d+),{15}\r)re");
  for (const std::string& line : std::span(lines).subspan(1)) {
    std::smatch cells;
    BOOST_REQUIRE_MESSAGE(std::regex_match(line, cells, row), line);
    std::string key = cells.str(1) + std::regex_replace(cells.str(2), std::regex("\"\""), "\"");
    BOOST_TEST(!std::regex_search(key, std::regex("^ *[-=+@]")), key);
    key = std::regex_replace(key, std::regex("(^|;)'"), "$1");
    BOOST_TEST(text::Unescape(key) == AwkwardNames().at(std::stoul(cells[3]) - 1));
  }
}

BOOST_AUTO_TEST_CASE(CsvStartsNoFormulaAfterASemicolonOrInFullWidth) {
  for (const auto& [key, cell] : {std::pair("a;=1+1;", "\"a;'=1+1;\""),
                                  {"a; \"@x", "\"a;' \"\"@x\""},
                                  {"＝1+1", "'＝1+1"},
                                  {"a;b-c", "\"a;b-c\""}}) {
    CHECK_HAS(Report({{"c", key, 1}}, {.format = "csv"}), std::string("\nc,") + cell + ",event");
  }
}

BOOST_AUTO_TEST_CASE(CsvDiff) {
  BOOST_TEST(
      DiffReport(Small(), SmallChanged(), {.format = "csv"}) ==
      "category,key,kind,level,status,before,after,change,"
      "time_before,time_after,margin,module,open_before,open_after,"
      "sum_before,sum_after,p50_before,p50_after,p99_before,p99_after,"
      "max_before,max_after,lower_bound\r\n"
      "GC,,event,category,changed,12,19,7,480000,760000,,,,,,,,,,,,,\r\n"
      "Hot,,sampled,category,changed,1000,1000,0,50000,60000,2772,,0,0,,,,,,,,,\r\n"
      "Binding,,event,category,same,500,500,0,,,,,,,,,,,,,,,\r\n"
      "Heap,,value,category,same,4,4,0,,,,,,,316,316,,,,,,,\r\n"
      "Phase,,timer,category,same,5,5,0,10000,10000,,,0,0,,,,,,,,,\r\n"
      "GC,minor,event,key,changed,9,18,9,360000,720000,,,,,,,,,,,,,\r\n"
      "GC,major,event,key,vanished,3,0,-3,120000,0,,,,,,,,,,,,,\r\n"
      "GC,full,event,key,new,0,1,1,0,40000,,,,,,,,,,,,,\r\n"
      "Hot,decode,sampled,key,changed,1000,1000,0,50000,60000,2772,,0,0,,,50,50,50,50,50,50,\r\n");
}

}  // namespace perftrack::test
