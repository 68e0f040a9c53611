#include "irregular.hpp"

#include <cusparse.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>

namespace benchmark {
namespace {

void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) throw std::runtime_error(cusparseGetErrorString(status));
}

void wait_for_gpu() { cudaDeviceSynchronize(); }

template <class T>
std::vector<T> on_host(const thrust::device_vector<T>& values, std::size_t count) {
  std::vector<T> copy(count);
  thrust::copy_n(values.begin(), count, copy.begin());
  return copy;
}

class Product {
public:
  Product(const Csr& matrix, cusparseSpMVAlg_t algorithm)
      : offsets_(matrix.offsets), columns_(matrix.columns), values_(matrix.values), y_(offsets_.size() - 1),
        algorithm_(algorithm) {
    std::vector<double> x(y_.size());
    for (std::size_t index = 0; index < x.size(); ++index) x[index] = factor_at(index);
    x_ = x;
    check(cusparseCreate(&handle_));
    check(cusparseCreateCsr(&a_, matrix.size, matrix.size, matrix.offsets.back(), offsets_.data().get(),
                            columns_.data().get(), values_.data().get(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                            CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    check(cusparseCreateDnVec(&in_, matrix.size, x_.data().get(), CUDA_R_64F));
    check(cusparseCreateDnVec(&out_, matrix.size, y_.data().get(), CUDA_R_64F));
    std::size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    scratch_.resize(bytes);
    call(cusparseSpMV_preprocess, scratch_.data().get());
  }
  Product(const Product&) = delete;
  Product& operator=(const Product&) = delete;

  ~Product() {
    cusparseDestroyDnVec(out_);
    cusparseDestroyDnVec(in_);
    cusparseDestroySpMat(a_);
    cusparseDestroy(handle_);
  }

  void run() { call(cusparseSpMV, scratch_.data().get()); }
  std::vector<double> result() const { return on_host(y_, y_.size()); }

private:
  template <class Function, class Last>
  void call(Function function, Last last) {
    const double one = 1;
    const double zero = 0;
    check(
        function(handle_, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a_, in_, &zero, out_, CUDA_R_64F, algorithm_, last));
  }

  thrust::device_vector<int> offsets_, columns_;
  thrust::device_vector<double> values_, x_, y_;
  thrust::device_vector<char> scratch_;
  cusparseSpMVAlg_t algorithm_;
  cusparseHandle_t handle_{};
  cusparseSpMatDescr_t a_{};
  cusparseDnVecDescr_t in_{}, out_{};
};

// Thrust's calls here each take one block of scratch memory at a time.
struct Scratch {
  using value_type = char;
  thrust::device_vector<char> bytes;

  char* allocate(std::size_t count) {
    if (bytes.size() < count) bytes.resize(count);
    return bytes.data().get();
  }
  void deallocate(char* /*block*/, std::size_t /*count*/) {}
};

struct SumByKey {
  thrust::device_vector<int> keys, sorted_keys = keys, distinct = keys;
  thrust::device_vector<float> values, sorted_values = values, totals = values;
  Scratch scratch{};
  std::size_t count = 0;

  void run() {
    const auto policy = thrust::cuda::par_nosync(scratch);
    thrust::copy(policy, keys.begin(), keys.end(), sorted_keys.begin());
    thrust::copy(policy, values.begin(), values.end(), sorted_values.begin());
    thrust::sort_by_key(policy, sorted_keys.begin(), sorted_keys.end(), sorted_values.begin());
    const auto ends = thrust::reduce_by_key(policy, sorted_keys.begin(), sorted_keys.end(), sorted_values.begin(),
                                            distinct.begin(), totals.begin());
    count = static_cast<std::size_t>(ends.first - distinct.begin());
  }
};

} // namespace

std::vector<Contender> cusparse_spmv(const Csr& matrix, int products) {
  const auto contender = [&](std::string name, cusparseSpMVAlg_t algorithm) {
    const auto product = std::make_shared<Product>(matrix, algorithm);
    const auto start = [=] {
      for (int done = 0; done < products; ++done) product->run();
    };
    return fetching(std::move(name), start, wait_for_gpu, [=] { return product->result(); });
  };
  return {contender("cuSPARSE 1", CUSPARSE_SPMV_CSR_ALG1), contender("cuSPARSE 2", CUSPARSE_SPMV_CSR_ALG2)};
}

Contender thrust_sum_by_key(const KeyedValues& pairs) {
  const auto sum = std::make_shared<SumByKey>(SumByKey{.keys = pairs.keys, .values = pairs.values});
  return fetching("Thrust", [=] { sum->run(); }, wait_for_gpu, [=] { return on_host(sum->totals, sum->count); });
}

} // namespace benchmark
