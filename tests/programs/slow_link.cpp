// usage: test-slow-link MICROSECONDS COUNT. Makes the network devices link1 to linkCOUNT, prints a line, and then
// passes each IPv4 packet after that delay to the device whose number ends its address. Not every kernel has netem.
#include <fcntl.h>
#include <linux/if_tun.h>
#include <net/if.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <deque>
#include <string>
#include <vector>

namespace {

using Clock = std::chrono::steady_clock;

struct Packet {
  Clock::time_point due;
  int device;
  std::vector<unsigned char> bytes;
};

int make_device(const std::string& name) {
  const int device = open("/dev/net/tun", O_RDWR | O_NONBLOCK | O_CLOEXEC);
  ifreq request{};
  request.ifr_flags = IFF_TUN | IFF_NO_PI;
  name.copy(request.ifr_name, IFNAMSIZ - 1);
  return device >= 0 && ioctl(device, TUNSETIFF, &request) == 0 ? device : -1;
}

void take_packets(int from, const std::vector<pollfd>& devices, Clock::duration delay, std::deque<Packet>& under_way) {
  constexpr long header_bytes = 20;
  static std::array<unsigned char, 65536> bytes;
  for (long size = 0; (size = read(from, bytes.data(), bytes.size())) >= header_bytes;)
    if (const std::size_t host = bytes[header_bytes - 1]; bytes[0] >> 4 == 4 && host >= 1 && host <= devices.size())
      under_way.push_back({Clock::now() + delay, devices[host - 1].fd, {bytes.begin(), bytes.begin() + size}});
}

} // namespace

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape)
  if (argc != 3) return 2;
  const std::chrono::microseconds delay(std::stol(argv[1]));
  std::vector<pollfd> devices;
  for (int number = 1; number <= std::stoi(argv[2]); ++number) {
    if (devices.emplace_back(pollfd{make_device("link" + std::to_string(number)), POLLIN, 0}).fd >= 0) continue;
    std::perror("test-slow-link");
    return 1;
  }
  if (std::puts("ready") < 0 || std::fflush(stdout) != 0) return 1;
  for (std::deque<Packet> under_way;;) {
    const std::chrono::nanoseconds left =
        under_way.empty() ? std::chrono::seconds(1) : std::max(under_way.front().due - Clock::now(), Clock::duration{});
    const timespec patience{left.count() / 1000000000, left.count() % 1000000000};
    ppoll(devices.data(), devices.size(), &patience, nullptr);
    for (const pollfd& device : devices)
      if (device.revents != 0) take_packets(device.fd, devices, delay, under_way);
    // A packet that a device refuses is lost, as on any network.
    for (; !under_way.empty() && under_way.front().due <= Clock::now(); under_way.pop_front()) {
      const Packet& packet = under_way.front();
      [[maybe_unused]] const long written = write(packet.device, packet.bytes.data(), packet.bytes.size());
    }
  }
}
