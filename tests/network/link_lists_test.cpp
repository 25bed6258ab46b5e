// Edge lists and CSV files that are easily misread.
#include <gmock/gmock.h>

#include "elect/io/tables/weight_file.hpp"
#include "network/inspect.hpp"
#include "network/refusals.hpp"

namespace elect {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(LinkLists, ReadArrowsPairsHeadersAndFurtherColumns) {
  for (const char* text :
       {"a → b\nb – c", "a --> b\nb <=> c", "(a, b)\n(b, c)", "('a', 'b'),\n('b', 'c')",
        "id source target\n1 a b\n2 b c", "Node A\tNode B\na\tb\nb\tc", "a b fibre\nb c leased line",
        "a b 2024-01-01 10:00\nb c 2024-01-02 11:00", "a b NA\nb c 2", "a b -\nb c +"}) {
    EXPECT_EQ(ports_of(read_text("a.txt", text).network), path_abc) << text;
  }
  EXPECT_EQ(ports_of(read_text("a.txt", "a hub fibre\nb hub radio").network), "a:hub|hub:a,b|b:hub");
  EXPECT_EQ(ports_of(read_text("a.txt", "1 2 3\n2 3 4\n3 4 1").network), "1:2|2:1,3|3:2,4|4:3");
  EXPECT_EQ(ports_of(read_text("a.csv", "0,1,5").network), "0:1|1:0");
  EXPECT_EQ(ports_of(read_text("a.csv", "(0, 0),(1, 0)").network), "(0, 0):(1, 0)|(1, 0):(0, 0)");
}

TEST(LinkLists, RefuseOtherLayouts) {
  expect_refusals("a.txt", {
                               {"Ann Lee E1 {}\nAnn Lee E2 {}", 1, "where the names end"},
                               {"Paris Nice\nNice New York", 2, "has a third word, but line 1 has none"},
                               {"Paris Nice 3\nNew York Nice 4", 2, "has a third word"},
                               {"Paris Nice\nNice New York\nNew York Paris", 2, "a name with spaces"},
                               {"a - b - c", 1, "where the names end"},
                               {"a to b\nb to c", 1, "--columns 1,3"},
                               {"A\tpp\tB\nB\tpd\tC", 1, "--columns 1,3"},
                               {"\"from\" \"to\"\n\"1\" \"a\" \"b\"", 1, "--columns 2,3"},
                               {"c x\np edge 2 1\ne 1 2", 2, "DIMACS"},
                               {"1 2 3\n2 1 4\n3 1 4\n4 2 3", 1, "adjacency list"},
                               {"1 2 3\n2 3", 1, "adjacency list"},
                               {"#a.py\n# GMT Sat\n0 1 4", 2, "adjacency list"},
                               {"u v\na b\nb c", 1, "looks like a header"},
                               {"who whom score\na b 1\nb c 2", 1, "looks like a header"},
                               {"0.0 1.0 1.0\n1.0 0.0 0.0\n1.0 0.0 0.0", 1, "adjacency matrix"},
                               {"0 5 2\n5 0 1\n2 1 0", 1, "adjacency matrix"},
                               {"1 1 0\n1 1 1\n0 1 1", 1, "adjacency matrix"},
                               {"% bip unweighted\n1 1", 1, "one number is two nodes"},
                               {"%%MatrixMarket matrix\n2 2 1\n2 1", 1, "--format mtx"},
                               {"BW\nBw", 1, "--format graph6"},
                               {"XXX\nX.X", 1, "--format grid"},
                           });
}

TEST(LinkLists, NoteWhatStaysAmbiguous) {
  const auto notes = [](const char* file, const char* text) { return read_text(file, text).notes; };
  EXPECT_THAT(notes("a.txt", "New York Reno"), Contains(HasSubstr("'New York Reno' links 'New' and 'York'")));
  EXPECT_THAT(notes("a.txt", "who whom\na b"), Contains(HasSubstr("if it is a header")));
  EXPECT_THAT(notes("a.txt", "Ann Bob\nbob Cy"), Contains(HasSubstr("'Bob' and 'bob' on line 2")));
  EXPECT_THAT(notes("a.txt", "1 2\n2.0 3"), Contains(HasSubstr("'2' and '2.0' on line 2")));
  EXPECT_THAT(notes("a.csv", "3,2\n1,2\n1,3"), Contains(HasSubstr("if it counts the nodes")));
  EXPECT_THAT(notes("a.csv", "0,1\n5,6\n6,1"), Contains(HasSubstr("pandas")));
}

TEST(LinkLists, TakeChosenColumns) {
  const char* const cases[][3] = {{"a.txt", "1,3", "a pp b\nb pp c"},
                                  {"a.txt", "1,2", "a b\nb c fibre"},
                                  {"a.txt", "who,whom", "id who whom\n1 a b\n2 b c"},
                                  {"a.txt", "2,3", "\"from\" \"to\"\n\"1\" \"a\" \"b\"\n\"2\" \"b\" \"c\""},
                                  {"a.csv", "2,3", ",0,1\n0,a,b\n1,b,c"}};
  for (const auto& [file, columns, text] : cases) {
    Source source(file, text);
    source.columns = columns;
    EXPECT_EQ(ports_of(read_network(source, choose_reader(file, "")).network), path_abc) << text;
  }
}

TEST(Labels, StandInForNamesIfUnique) {
  const Network network(4, {}, {.names = {"0", "1", "2", "3"}, .labels = {"Ann", "0", "Bo", "Bo"}});
  EXPECT_THAT(network.find(std::vector<std::string_view>{"Ann", "0", "Bo"}), ElementsAre(0, 0, no_node));
  EXPECT_THAT(read_weight_file(Source("w.csv", "Ann,5\n1,6\n2,7\n3,8"), network), ElementsAre(5, 6, 7, 8));
}

}  // namespace
}  // namespace elect
