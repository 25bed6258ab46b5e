#pragma once

#include <gmock/gmock.h>

#include <initializer_list>
#include <string>

#include "network/inspect.hpp"

namespace elect {

struct Refusal {
  std::string text;
  int line;
  const char* cause;
};

inline void expect_refusals(const std::string& file, std::initializer_list<Refusal> refusals) {
  for (const Refusal& refusal : refusals) {
    EXPECT_THAT(error_of([&] { read_text(file, refusal.text); }),
                AllOf(testing::StartsWith(fmt::format("{}, line {}: ", file, refusal.line)),
                      testing::HasSubstr(refusal.cause)))
        << refusal.text;
  }
}

}  // namespace elect
