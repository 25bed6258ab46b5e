#pragma once

#include <csignal>
#include <functional>
#include <thread>
#include <utility>

namespace elect::live {

/// Holds back all signals from this thread while it lives.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before_);
  }
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;

 private:
  sigset_t before_;
};

/// A thread that leaves signals to the program's own threads.
inline std::thread background_thread(std::function<void()> work) {
  const SignalsBlocked inherited;
  return std::thread(std::move(work));
}

}  // namespace elect::live
