#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cstdio>
#include <set>
#include <utility>

#include "elect/graph/shape.hpp"
#include "elect/io/load.hpp"
#include "network/inspect.hpp"
#include "network/refusals.hpp"

namespace elect {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;

constexpr const char* data_folder = ELECT_SOURCE_DIR "/tests/data/";

std::string graphml(std::string_view elements, std::string_view keys = "") {
  return fmt::format("<graphml>{}<graph>\n{}</graph></graphml>", keys, elements);
}

TEST(EdgeList, ReadsOnePathHoweverItIsSaved) {
  for (const char* text : {
           "a b\nb c",
           "\uFEFFa b\r\nb c\r\n",
           "a b\rb c\r",
           "# note\n% note\n// note\n\n  a \t b  \n\nb c # note, with a comma\n",
           "a b 0.5\nb c 2 fibre, leased\n",
           "a b {'weight': 1, 'kind': 2}\nb c {}\n",
           "a,b\nb, c,7\n",
           "a;b;0,5\nb;c;1,5\n",
           "Source\tTarget\na\tb\nb\tc\n",
           "\"a\" \"b\"\nb \"c\"\n",
           "a -- b\nb -> c\n",
       }) {
    EXPECT_EQ(ports_of(read_text("a.TXT", text).network), "a:b|b:a,c|c:b") << text;
  }
}

TEST(EdgeList, KeepsNamesAsWritten) {
  const std::pair<const char*, const char*> cases[] = {
      {"10 7\n7 4000000000000#far\n007 7", "10:7|7:10,4000000000000,007|4000000000000:7|007:7"},
      {"New York\tŁódź\t5", "New York:Łódź|Łódź:New York"},
      {"\"Lee, Ann\" C#", "Lee, Ann:C#|C#:Lee, Ann"},
      {"(0, 0) (0, 1) {}", "(0, 0):(0, 1)|(0, 1):(0, 0)"},
      {"1 2\t0.5", "1:2|2:1"},
      {"hub 1\nhub 2\n1 2", "hub:1,2|1:hub,2|2:hub,1"},
      {"alone alone", "alone:"},
  };
  for (const auto& [text, ports] : cases) EXPECT_EQ(ports_of(read_text("a.edges", text).network), ports);
}

TEST(EdgeList, NotesWhatItDropsOrDoubts) {
  EXPECT_THAT(read_text("a.edges", "1 2\n2 2\n2 1\n1 2 9").notes,
              ElementsAre(HasSubstr("'1 2' links '1' and '2'"), "dropped 1 loop", "merged 2 repeated links"));
  EXPECT_THAT(read_text("a.edges", "1 2\n2 3").notes, ElementsAre());
}

TEST(EdgeList, RefusesWhatItCouldMisread) {
  expect_refusals("a.edges", {
                                 {"a b\r\nc\r\n", 2, "expected two node names"},
                                 {"a,b\nb c", 1, "--separator space; or --separator comma"},
                                 {"a,b\nb,c\nc d", 3, "Use one separator throughout"},
                                 {"3 2\n1 2\n1 3", 1, "--format inet"},
                                 {"1 2\uFEFF2 3", 1, "byte order mark"},
                                 {"a b\nb, c", 2, "cannot tell where the names end"},
                                 {"1: 2 3\n2: 3", 1, "cannot tell where the names end"},
                                 {"a b\t0.5", 1, "cannot tell where the names end"},
                                 {"a \"b c", 1, "never closed"},
                                 {"My friends\nAnn Lee\tBob", 1, "has no tab"},
                                 {"\nOffice network\n1 2\n2 3", 2, "links below a header"},
                                 {"0 1 1\n1 0 0\n1 0 0", 1, "adjacency matrix"},
                                 {"<?xml version='1.0'?><graphml/>", 1, "--format"},
                                 {"a b\nb caf\xE9\n", 2, "byte 0xE9 is not UTF-8"},
                                 {"a b\n\x1B[1mb c", 2, "byte 0x1B is a control code"},
                                 {"# nothing\n", 1, "no node"},
                             });
}

TEST(TextGrid, NamesNodesByRowAndColumn) {
  const Network network = read_text("a.grid", "\n.█é\n X\n").network;
  EXPECT_EQ(ports_of(network), "r2c2:r2c3,r3c2|r2c3:r2c2|r3c2:r2c2");
  EXPECT_THAT(network.data().grid, ElementsAre(GridPoint{2, 2}, GridPoint{3, 2}, GridPoint{2, 3}));
}

TEST(TextGrid, IsRecognisedInATxtFile) {
  EXPECT_EQ(ports_of(read_text("a.txt", "# \r\n#.").network), "r1c1:r2c1|r2c1:r1c1");
  expect_refusals("a.txt", {{"##\n#\t#", 2, "column 2 is a tab"}, {"...", 1, "no node"}});
}

TEST(TextGrid, RefusesInvisibleNodes) { expect_refusals("a.grid", {{"#\u00A0#", 1, "U+00A0"}}); }

TEST(Graphml, KeepsLabelsNumbersAndDefaults) {
  const Network network = read_text("a.graphml", graphml(R"(
      <edge source="a" target="b"/>
      <node id="a"><data key="d0">R&amp;D</data><data key="d1"> 1.5 </data></node>
      <node id="b"><data key="d0"><![CDATA[R&]]>D</data><data key="height">4</data></node>
      <node id="c"><data key="d1">NaN</data><data key="d2"><y:Shape><y:NodeLabel>Lab</y:NodeLabel></y:Shape></data></node>)",
                                                         R"(<key id="d0" for="node" attr.name="Label"/>
      <key id="d1" attr.name="weight" attr.type="double"><default>7</default></key>)"))
                              .network;
  EXPECT_EQ(ports_of(network), "a:b|b:a|c:");
  EXPECT_THAT(network.data().labels, ElementsAre("R&D", "R&D", "Lab"));
  EXPECT_THAT(network.data().attributes.at("weight"), ElementsAre(1.5, 7, IsNan()));
  EXPECT_THAT(network.data().attributes.at("height"), ElementsAre(IsNan(), 4, IsNan()));
}

TEST(Graphml, RefusesWhatItCannotRepresent) {
  expect_refusals(
      "a.graphml",
      {
          {graphml("<node id='a'/>\n<node id='a'/>"), 3, "declared twice"},
          {graphml("<node id='a'/>\n<edge source='a' target='z'/>"), 3, "ends at 'z'"},
          {graphml("<node/>"), 2, "<node> has no id"},
          {graphml("<hyperedge/>"), 2, "cannot read <hyperedge>"},
          {graphml("<node id='a'><graph/></node>"), 2, "<graph> inside <node>"},
          {graphml("</graph><graph>"), 2, "a second <graph>"},
          {graphml("") + "\n<graphml/>", 3, "follows the end"},
          {graphml("<node id='a'>"), 2, "not well-formed"},
          {graphml("<node id='&#xD800;'/>"), 2, "an escape"},
          {graphml("<node id='a'><data key='w'>1,5</data></node>", "<key id='w' attr.type='double'/>"), 2,
           "not '1,5'"},
          {"<!DOCTYPE graphml [<!ENTITY a 'b'>]>" + graphml(""), 1, "entities"},
          {"<gexf/>", 1, "found <gexf>"},
          {graphml(""), 2, "no node"},
      });
}

TEST(Gml, KeepsLabelsNumbersAndPositions) {
  const Network network = read_text("a.gml", R"(Creator "a [tool]" # note
      graph[directed 1 edge[source 7 target 3 graphics[Line[point[x 1]]]]
        node[id 7 label "Z&#252;rich &amp; <co>" Longitude -8.5e0 graphics[x 0.5 y 2]]
        node[id 3 label Bern extra[id 9]]])")
                              .network;
  EXPECT_EQ(ports_of(network), "7:3|3:7");
  EXPECT_THAT(network.data().labels, ElementsAre("Zürich & <co>", "Bern"));
  EXPECT_THAT(network.data().attributes.at("Longitude"), ElementsAre(-8.5, IsNan()));
  EXPECT_THAT(network.data().attributes.at("x"), ElementsAre(0.5, IsNan()));
}

TEST(Gml, KnowsTheNamedEntities) {
  EXPECT_EQ(read_text("a.gml", R"(graph [ node [ id 1 label "K&ouml;ln &amp; Li&egrave;ge &yuml;" ] ])")
                .network.describe(0),
            "1 (Köln & Liège ÿ)");
}

TEST(Gml, RefusesBrokenStructure) {
  expect_refusals("a.gml", {
                               {"graph [\nnode [ id 1 ]", 1, "never closed"},
                               {"graph [ node [ id 1\nnode [ id 2 ] ]", 2, "Check the brackets"},
                               {"graph [ node [ id 1 ] ]\nnode [ id 2 ]", 2, "Check the brackets"},
                               {"graph [ node [ id 1 ] ]\n]", 2, "closes nothing"},
                               {"graph [ ]\ngraph [ ]", 2, "a second graph"},
                               {"graph [\nnode [ label \"a ] ]", 2, "no closing quote"},
                               {"graph [\nnode [ x 1 ] ]", 2, "has no id"},
                               {"graph [\nnode [ id 1 id 2 ] ]", 2, "more than one id"},
                               {"graph [\nnode [ id ] ]", 2, "has no value"},
                               {"graph [\nnode [ id 1 weight 1,5 ] ]", 2, "not '1,5'"},
                               {"graph [ node [ id 1 ]\nedge [ source 1 target 2 ] ]", 2, "ends at '2'"},
                               {"<html>", 1, "expected a GML key"},
                           });
}

TEST(Formats, IntegerPositionsGiveGridPointsOnlyIfTheyFit) {
  const auto third_node_at = [](std::string_view position) {
    return read_text("a.gml",
                     fmt::format("graph [ node [ id 0 x -1 y 0 ] node [ id 1 x 0 y 0 ] node [ id 2 {} ] "
                                 "edge [ source 0 target 1 ] edge [ source 1 target 2 ] ]",
                                 position));
  };
  EXPECT_THAT(third_node_at("x 0 y 1.0").network.data().grid,
              ElementsAre(GridPoint{-1, 0}, GridPoint{0, 0}, GridPoint{0, 1}));
  for (const char* position : {"x 0 y 0.5", "x 1", "x 1e12 y 0", "x 1 y 1", "x -1 y 0"}) {
    EXPECT_FALSE(third_node_at(position).network.on_grid()) << position;
  }
  EXPECT_THAT(third_node_at("x 1 y 1").notes, ElementsAre(HasSubstr("1 and 2 are linked but not adjacent")));
  EXPECT_THAT(third_node_at("x -1 y 0").notes, ElementsAre(HasSubstr("0 and 2 share a point")));
}

TEST(Formats, PortsFollowTheFirstAppearanceOfEachLink) {
  EXPECT_TRUE(rc::check([] {
    constexpr NodeIndex nodes = 8;
    const auto any_node = rc::gen::inRange(0U, nodes);
    const auto links =
        *rc::gen::container<std::vector<std::pair<NodeIndex, NodeIndex>>>(rc::gen::pair(any_node, any_node));
    std::string list, gml, xml;
    for (NodeIndex node = 0; node < nodes; ++node) {
      list += fmt::format("{0} {0}\n", node);
      gml += fmt::format("node [ id {} ]\n", node);
      xml += fmt::format("<node id='{}'/>", node);
    }
    std::set<std::pair<NodeIndex, NodeIndex>> seen;
    std::vector<Edge> first_appearances;
    for (const auto& [from, to] : links) {
      list += fmt::format("{} {}\n", from, to);
      gml += fmt::format("edge [ source {} target {} ]\n", from, to);
      xml += fmt::format("<edge source='{}' target='{}'/>", from, to);
      if (from != to && seen.insert(std::minmax(from, to)).second) first_appearances.push_back({from, to});
    }
    const std::string expected = ports_of(Network(nodes, first_appearances));
    RC_ASSERT(ports_of(read_text("a.edges", list).network) == expected);
    RC_ASSERT(ports_of(read_text("a.gml", "graph [" + gml + "]").network) == expected);
    RC_ASSERT(ports_of(read_text("a.graphml", graphml(xml)).network) == expected);
  }));
}

TEST(Load, ReadsFilesThatOtherReadersGotWrong) {
  const auto load = [](const std::string& name) { return load_network(data_folder + name).network; };
  EXPECT_EQ(ports_of(load("repeated-link.gml")), "0:1|1:0,2|2:1");
  EXPECT_EQ(ports_of(load("bare-root.graphml")), "p:q|q:p,r|r:q");
  EXPECT_THAT(load("accented-labels.gml").data().labels, ElementsAre("Besançon", "Łódź", "京都"));
  EXPECT_THAT(error_of([&] { load("saved-web-page.graphml"); }), HasSubstr("an HTML page, not GraphML"));
}

TEST(Load, ReadsTheExamples) {
  const std::pair<std::string, const char*> examples[] = {{"robot.grid", "polyominoid"},
                                                          {"clamp.gml", "polyominoid"},
                                                          {"sensors.edges", "tree"},
                                                          {"campus.graphml", "network with cycles"}};
  for (const auto& [name, description] : examples) {
    const Network network = load_network(ELECT_SOURCE_DIR "/examples/" + name).network;
    EXPECT_EQ(describe(network, recognise(network)), description) << name;
  }
}

TEST(Load, KeepsTheLargestPartOfStandardInput) {
  ASSERT_NE(std::freopen(ELECT_SOURCE_DIR "/tests/data/two-parts.txt", "r", stdin), nullptr);
  const LoadedNetwork loaded = load_network("-", {.largest_component = true});
  EXPECT_EQ(ports_of(loaded.network), "r1c3:r1c4|r1c4:r1c3");
  EXPECT_THAT(loaded.network.data().grid, ElementsAre(GridPoint{3, 1}, GridPoint{4, 1}));
  EXPECT_THAT(loaded.notes, ElementsAre("kept the largest of 2 parts and dropped 1 node"));
}

TEST(Load, NamesTheWayOut) {
  const auto error = [](const std::string& source, const std::string& format = "") {
    return error_of([&] { load_network(source, {.format = format}); });
  };
  EXPECT_THAT(error("rign:5"),
              HasSubstr("no file or generator 'rign:5'. Check the path, or use one of path:N"));
  EXPECT_THAT(error(data_folder), HasSubstr("is a folder"));
  EXPECT_THAT(error(ELECT_SOURCE_DIR "/LICENSE"), HasSubstr("Use --format with one of edgelist"));
  EXPECT_THAT(error(ELECT_SOURCE_DIR "/LICENSE", "pdf"), HasSubstr("no format 'pdf'"));
}

}  // namespace
}  // namespace elect
