#include "elect/io/tables/csv.hpp"

#include <gmock/gmock.h>

#include "network/inspect.hpp"

namespace elect {
namespace {

std::string fields_of(const std::string& text) {
  const Source source("a.csv", text);
  CsvSplitter splitter(source);
  std::string fields;
  for (CsvRow row; splitter.next(row); fields += '/') {
    for (const std::string_view field : row.fields) fields += fmt::format("[{}]", field);
  }
  return fields;
}

TEST(Csv, SplitsFields) {
  const std::pair<const char*, const char*> cases[] = {
      {"", ""},
      {"\uFEFFa, b\r\n\r\n,\rc,", "[a][b]/[c][]/"},
      {"\ta b\t\"c\"\n", "[][a b][c]/"},
      {"\"a;\n\"\"b\"\"\" , \" c\",5\" disk", "[a;\n\"b\"][ c][5\" disk]/"},
      {"sep=,\na;b,c", "[a;b][c]/"},
      {"Title, 2\na;0,5\nb;1,5", "[Title, 2]/[a][0,5]/[b][1,5]/"},
      {"id,tags\na,x;y", "[id][tags]/[a][x;y]/"},
  };
  for (const auto& [text, fields] : cases) EXPECT_EQ(fields_of(text), fields);
}

TEST(Csv, RefusesBrokenQuotes) {
  EXPECT_EQ(error_of([] { fields_of("a,b\n\"c,d"); }),
            "a.csv, line 2: the quote that opens \"c,d is never closed");
  EXPECT_THAT(error_of([] { fields_of("\"a\nb\",1\n\"c\"d,2"); }),
              testing::StartsWith("a.csv, line 3: text follows the closing quote"));
}

}  // namespace
}  // namespace elect
