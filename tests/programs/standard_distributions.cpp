// The engines and distributions of <random> draw on a device what they draw on the host.
#include <cmath>
#include <random>

template <class Engine> static double sample(int seed) {
  Engine engine(seed + 1);
  double sum = std::uniform_real_distribution<double>(2, 5)(engine);
  sum += std::uniform_real_distribution<float>()(engine);
  sum += std::uniform_int_distribution<int>(1, 6)(engine);
  sum += std::normal_distribution<double>()(engine);
  sum += std::exponential_distribution<double>(2)(engine);
  return sum + std::bernoulli_distribution(0.3)(engine);
}

template <class Engine> static bool agrees() {
  double samples[40];
#pragma acc parallel loop copyout(samples)
  for (int i = 0; i < 40; i++) samples[i] = sample<Engine>(i);
  for (int i = 0; i < 40; i++)
    if (std::abs(samples[i] - sample<Engine>(i)) > 1e-6) return false;
  return true;
}

int main() { return !agrees<std::mt19937_64>() || !agrees<std::minstd_rand>(); }
