#!/usr/bin/env bash
# usage: examples.sh FOLDER DEVICE. Runs each example on that kind of worker alone. Each checks its own answer.
folder=$1 device=$2
# shellcheck source=tests/programs/checks.sh
. "$(dirname "$0")/checks.sh"
[[ $device != CUDA || -e /dev/nvidiactl ]] || {
  echo "skipped: no CUDA device"
  exit 77
}
export ASTERISM_REPORT=1 STARPU_NCPU=0 STARPU_NCUDA=0 STARPU_NOPENCL=0 STARPU_WORKERS_NOBIND=1
case $device in
CPU) STARPU_NCPU=2 ;;
CUDA) STARPU_NCUDA=1 ;;
OpenCL) STARPU_NOPENCL=1 && export STARPU_OPENCL_ON_CPUS=1 ;;
esac
worked="expected.*$device +[1-9][0-9]* tasks"

for name in nbody coulomb runge_kutta sor conjugate_gradient median_filter mandelbrot underwater_sound image_farm \
  word_count inverted_index k_means histogram sparse_solver graph_tool heat_3d shallow_water lennard_jones \
  particle_in_cell; do
  expect 0 "$worked" "$folder/example-$name"
done
expect 0 "78540943 hits.*$worked" "$folder/example-monte_carlo"
[[ $device == OpenCL ]] || expect 0 "product: 1 call.*$device +1 tasks" "$folder/example-cublas_call"
for picture in coulomb sor median mandelbrot sound heat atoms beams halved/chequer-0.png; do
  [[ $(head -c 4 "$picture.png" | tail -c 3) == PNG ]] || fail "$picture.png is no PNG"
done

mkdir "my pictures"
cp sor.png "my pictures/odd größe.PNG"
head -c 200 sor.png >"my pictures/cut.png"
expect 1 'cannot read my pictures/cut.png' "$folder/example-image_farm" "my pictures" small
[[ -s "small/odd größe.PNG.png" ]] || fail "a bad picture stopped a good one"
expect 1 'a folder of their own' "$folder/example-image_farm" small small/
expect 1 'No such file.*missing' "$folder/example-image_farm" missing
expect 1 'cannot write nowhere/sor.png' "$folder/example-sor" nowhere/sor.png
expect 1 '^usage' "$folder/example-sor" one two

printf '\357\273\277Größe\302\240größe\r\n\342\200\234STAR\342\200\235, star' >"one two.txt"
printf 'star\n' >three.txt
: >empty.txt
expect 0 '5 words, 2 different.3.star.2.größe' "$folder/example-word_count" "one two.txt" empty.txt three.txt
expect 0 '0 words' "$folder/example-word_count" empty.txt
expect 0 'größe.2.one two.txt.star.2.one two.txt.star.1.three.txt' "$folder/example-inverted_index" "one two.txt" empty.txt three.txt
expect 1 'cannot read missing.txt' "$folder/example-word_count" missing.txt
expect 1 'not plain text' "$folder/example-word_count" sor.png
printf '%%%%MatrixMarket matrix coordinate real symmetric\n3 3 4\n1 1 2\n2 1 1\n2 2 2\n3 3 4\n' >small.mtx
expect 0 'length of b: 13.60147.*expected' "$folder/example-sparse_solver" small.mtx
expect 0 '2 reached, the levels sum to 1.components: 2' "$folder/example-graph_tool" small.mtx
printf '# edges\n0 1 2.5\n1 2 4\n' >edges.txt
expect 0 'at vertex 2.longest shortest path: 6.5' "$folder/example-graph_tool" edges.txt
expect 1 'source is 7' "$folder/example-graph_tool" edges.txt 7
