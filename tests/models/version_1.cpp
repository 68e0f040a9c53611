// Reads the files of release 0.1.0. migration.sh shows that each call finds its own.
#include "perfmodels/stored_model.hpp"
#include "perfmodels/version_1_outline.hpp"
#include "support/temporary_folder.hpp"

#include <boost/test/unit_test.hpp>

#include <array>
#include <tuple>

using namespace asterism::detail;
namespace fs = std::filesystem;

namespace {

const Setting on_cpu{"CPU Intel(R) Xeon(R) Processor", false, 10};
const Setting on_opencl{"OpenCL 0 (pthread-skylake-avx512-Intel(R) Xeon(R) Processor 19.4 GiB)", true, 10};
const ModelIdentity stencil{"a stencil",
                            "",
                            {"map float 2; portable cross; identity; out element float 2; region float 2",
                             "4 4 4",
                             {"{ return r(-1, 0) + r(1, 0) + r(0, -1) + r(0, 1); }"}}};

struct OldFolder : TemporaryFolder {
  OldFolder() {
    add("gcc", std::chrono::hours(2));
    add("nvcc", std::chrono::hours(1));
  }

  void add(const char* compiler, std::chrono::hours age) const {
    for (const fs::path& file : fs::directory_iterator(fs::path(VERSION_1_FILES) / compiler)) {
      fs::copy_file(file, path / file.filename(), fs::copy_options::overwrite_existing);
      fs::last_write_time(path / file.filename(), fs::file_time_type::clock::now() - age);
    }
  }

  [[nodiscard]] bool finds(const ModelIdentity& identity) const { return !StoredModel(path, identity).name.empty(); }

  void learn(bool starts_afresh) const {
    StoredModel model(path, stencil, starts_afresh);
    model.costs().record({"another CPU"}, {1e6, 0.5});
    model.save();
  }

  // Only the build by g++ used OpenCL and had a platform model. The other is newer.
  void check_stencil() const {
    StoredModel model(path, stencil);
    BOOST_TEST(model.costs().curve(on_cpu).seconds(1024) == 0.000171153);
    BOOST_TEST(model.costs().curve(on_opencl).seconds(1048576) == 0.002820341);
    BOOST_TEST(model.kernel_choice(on_opencl, 1048576).seconds_spent() == 0.578371492);
    BOOST_TEST_REQUIRE(model.checks.size() == 1U);
    BOOST_TEST(model.checks.begin()->second.measured == 0.000119574);
  }
};

template <class T>
std::string spelling() {
  std::string_view text = typeid(T).name();
  const std::optional<TypeName> name = take_type_name(text);
  return name && text.empty() ? name->spelling() : "unreadable";
}

template <class T>
struct Outer {
  struct Inner {};
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(models_of_version_1, OldFolder)

BOOST_AUTO_TEST_CASE(the_files_of_both_compilers_are_joined) {
  BOOST_TEST(StoredModel(path, stencil).name == "stencil");
  check_stencil();
  learn(false);
  for (const SealedFile& old : SealedFile::all_in(path, version_1_format)) fs::remove(old.path);
  check_stencil();
}

BOOST_AUTO_TEST_CASE(a_fresh_start_keeps_what_it_does_not_measure) {
  BOOST_TEST(StoredModel(path, stencil, true).costs().entries().empty());
  learn(true);
  check_stencil();
}

BOOST_AUTO_TEST_CASE(another_call_finds_nothing) {
  ModelIdentity other = stencil;
  other.version_1.sizes = "4 reproducible 4 4";
  BOOST_TEST(!finds(other));
  other = stencil;
  other.version_1.texts = {"{ return r(0, 0); }"};
  BOOST_TEST(!finds(other));
  other = stencil;
  other.version_1.outline += " along 1";
  BOOST_TEST(!finds(other));
}

BOOST_AUTO_TEST_CASE(a_damaged_file_is_ignored) {
  for (const fs::path& file : StoredModel::files(path)) fs::resize_file(file, fs::file_size(file) - 2);
  BOOST_TEST(!finds(stencil));
}

BOOST_AUTO_TEST_CASE(they_are_listed_until_they_are_taken_over) {
  const auto count = static_cast<std::size_t>(std::distance(fs::directory_iterator(path), {}));
  BOOST_TEST(StoredModel::load_all(path).size() == count);
  learn(false);
  BOOST_TEST(StoredModel::load_all(path).size() == count - 1);
  BOOST_TEST(StoredModel::files(path).size() == count + 1);
}

BOOST_AUTO_TEST_CASE(a_name_that_is_cut_short_is_refused) {
  for (const SealedFile& file : SealedFile::all_in(path, version_1_format)) {
    std::string_view rest = file.key;
    BOOST_TEST(!version_1_outline(take_type_name(rest).value()).empty());
    for (std::size_t length = 0; length < file.key.size() - rest.size(); length += 7) {
      std::string_view cut = std::string_view(file.key).substr(0, length);
      BOOST_TEST(!take_type_name(cut).has_value());
    }
  }
}

BOOST_AUTO_TEST_CASE(names_of_users_types) {
  struct Local {};
  BOOST_TEST(spelling<long double>() == "long double");
  BOOST_TEST(spelling<Outer<int>::Inner>() == "Outer<int>::Inner");
  BOOST_TEST((spelling<std::pair<Local, std::array<Local, 3>>>() == "std::pair<Local, std::array<Local, 3>>"));
  BOOST_TEST((spelling<std::tuple<const int*, Outer<const int*>, Outer<char>>>() ==
              "std::tuple<*<int>, Outer<*<int>>, Outer<char>>"));
  BOOST_TEST(spelling<Outer<Check>>() == "Outer<internal>");
}

BOOST_AUTO_TEST_SUITE_END()
