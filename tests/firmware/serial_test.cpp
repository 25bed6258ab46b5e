// Boards on slow and noisy lines, with small queues.
#include <gmock/gmock.h>

#include <cstdlib>

#include "firmware/rig.hpp"
#include "firmware/shares.hpp"

namespace elect {
namespace {

const bool thorough = std::getenv("ELECT_VERIFY") != nullptr;

void expect_no_errors(const Rig& rig) {
  for (const Rig::Board& board : rig.boards)
    EXPECT_THAT(board.errors, testing::IsEmpty()) << "board " << board.index;
}

TEST(SerialLines, DamagedBytesChangeNobodysStatus) {
  for (const unsigned baud : {9600, 115'200}) {
    Rig rig(49, 1);
    rig.serial = {.baud = baud, .damaged_one_in = 10'000};
    rig.plug_grid(7);
    rig.boot_all();
    ASSERT_LT(rig.time_to_settle(10'000), 10'000);
    int calls = 0;
    for (Rig::Board& board : rig.boards) board.on_status = [&] { ++calls; };
    rig.run_for(thorough ? 1'000'000 : 30'000);
    EXPECT_GT(rig.damaged_bytes, 50);
    EXPECT_EQ(calls, 0);
    expect_no_errors(rig);
  }
}

TEST(SerialLines, SevenBySevenBootsWithinTenSecondsAt9600BaudAndNoLinkGoesDown) {
  for (int seed = 0; seed < (thorough ? 200 : 5); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Rig rig(49, seed);
    rig.serial = {.baud = 9600, .damaged_one_in = 100'000};
    rig.plug_grid(7);
    rig.boot_all();
    for (int waited = 0; waited < 10'000 && !rig.broken_promise().empty(); waited += 10) {
      rig.run_for(10);
      for (Rig::Board& board : rig.boards) {
        for (unsigned port = 0; waited > 500 && board.connectors[port].peer; ++port)
          ASSERT_TRUE(elect_link_is_up(board.module(), port));
      }
    }
    ASSERT_EQ(rig.broken_promise(), "");
    expect_no_errors(rig);
  }
}

TEST(SerialLines, AQueueOfEightyBytesWillDoWhetherOrNotItSaysThatItIsFull) {
  for (int seed = 0; seed < (thorough ? 400 : 20); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Rig rig(9, seed);
    rig.serial = {.baud = seed % 4 < 2 ? 9600U : 115'200U, .queue_size = 80};
    if (seed % 2 == 0) rig.tell_of_room();
    rig.plug_grid(3);
    rig.boot_all();
    ASSERT_LT(rig.time_to_settle(10'000), 10'000);
    rig.boards[rig.leaders().at(0)].on = false;
    ASSERT_LT(rig.time_to_settle(10'000), 10'000);
    expect_no_errors(rig);
  }
}

TEST(SerialLines, AOneShotElectionOutlastsNoiseAndSmallQueues) {
  for (int seed = 0; seed < 50; ++seed) {
    Rig rig(4, seed);
    rig.serial = {.baud = 9600, .queue_size = 80, .damaged_one_in = 1000};
    for (const unsigned board : {0, 2}) rig.wire_once({board, 0}, ELECT_EAST, {board + 1, 1}, ELECT_WEST);
    for (const unsigned board : {0, 1}) rig.wire_once({board, 2}, ELECT_SOUTH, {board + 2, 3}, ELECT_NORTH);
    rig.boot_all();
    rig.run_for(5000);
    ASSERT_EQ(rig.leaders().size(), 1) << "seed " << seed;
    for (const Rig::Board& board : rig.boards) ASSERT_TRUE(board.status.settled) << "seed " << seed;
  }
}

TEST(SerialLines, ALineThatCannotWorkIsReportedWithItsCause) {
  const struct {
    Rig::Serial serial;
    bool tells_of_room;
    elect_error error;
  } lines[] = {
      {{.queue_size = 40}, true, ELECT_ERROR_QUEUE_FULL},  // No greeting fits.
      {{.queue_size = 60}, true, ELECT_ERROR_QUEUE_FULL},  // A greeting does, but no message.
      {{.queue_size = 40}, false, ELECT_ERROR_NOISE},     {{.queue_size = 60}, false, ELECT_ERROR_LOSSY},
      {{.damaged_one_in = 2}, false, ELECT_ERROR_NOISE},  {{.baud = 1200}, false, ELECT_ERROR_UNANSWERED},
  };
  for (const auto& line : lines) {
    Rig rig(2, 1);
    rig.serial = line.serial;
    if (line.tells_of_room) rig.tell_of_room();
    rig.plug(0, 1);
    rig.boot_all();
    rig.run_for(20'000);
    std::vector<elect_error> errors = rig.boards[0].errors;
    errors.insert(errors.end(), rig.boards[1].errors.begin(), rig.boards[1].errors.end());
    EXPECT_THAT(errors, testing::Contains(line.error)) << "line " << &line - lines;
  }
}

TEST(SerialLines, ColdStartsAreFairByWeight) {
  const std::vector weights{1, 2, 4, 1, 2};
  using Joined = bool (*)(unsigned, unsigned);
  const Joined path = [](unsigned low, unsigned high) { return high == low + 1; },
               star = [](unsigned low, unsigned /*high*/) { return low == 0; },
               clique = [](unsigned /*low*/, unsigned /*high*/) { return true; };
  for (const Joined joined : {path, star, clique}) {
    std::vector<int> wins(5);
    for (int seed = 0; seed < (thorough ? 10'000 : 600); ++seed) {
      Rig rig(5, seed);
      rig.serial = Rig::Serial{};
      for (unsigned high = 1; high < 5; ++high) {
        for (unsigned low = 0; low < high; ++low) joined(low, high) && rig.plug(low, high);
      }
      for (Rig::Board& board : rig.boards) {  // Always in this order, which must favour nobody.
        board.config.weight = weights[board.index];
        rig.boot(board.index);
        rig.run_for(rig.pick(150));
      }
      ASSERT_LT(rig.time_to_settle(5000), 5000);
      ++wins[rig.leaders().at(0)];
    }
    expect_shares(wins, weights);
  }
}

}  // namespace
}  // namespace elect
