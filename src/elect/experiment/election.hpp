// The library's name for a single election; see docs/library.md.
#pragma once

#include "elect/engine/election.hpp"
