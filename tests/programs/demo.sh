#!/usr/bin/env bash
# usage: demo.sh DEMO. The main job on images made with netpbm.
demo=$1
# shellcheck source=tests/programs/checks.sh
. "$(dirname "$0")/checks.sh"
command -v pnmtopng >/dev/null || {
  echo "skipped: it needs netpbm"
  exit 77
}

# One white pixel at row 10, column 20. Its blur is 255 w(i) w(j), with w(0) = 0.199676 and w(2) = 0.121109.
pgmmake 1 1 1 | pnmpad -black -top 10 -bottom 21 -left 20 -right 27 >dot.pgm
pnmtopng dot.pgm >palette.png
pnmtopng -force -interlace dot.pgm >"interlaced and spaced.png"
pamdepth 65535 dot.pgm | pnmtopng -force >deep.png
pgmtoppm white dot.pgm | pnmtopng -force >colour-png.jpg
for image in palette.png "interlaced and spaced.png" deep.png colour-png.jpg; do
  expect 0 '48 x 32 pixels: mean 0.1660.*column 20: 10.1669.*column 22: 6.1666.*blur: 2 calls' "$demo" "$image" -p 10,20 -p 10,22
done
expect 0 '96 by 32' pamfile <(pngtopnm asterism-demo.png)

pnmtojpeg -quality 100 dot.pgm >dot.jpg
expect 0 'column 20: 10\.' "$demo" dot.jpg -p 10,20
# An EXIF note that the camera was turned: orientation 6.
{
  printf '\xff\xd8\xff\xe1\x00\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0'
  tail -c +3 dot.jpg
} >turned.jpg
expect 0 '32 x 48 pixels.*column 21: 10\.' "$demo" turned.jpg -p 20,21

rm asterism-demo.png
head -c -30 deep.png >cut.png
head -c -30 dot.jpg >cut.jpg
: >empty.png
expect 1 'cannot read missing.png: No such file' "$demo" missing.png
expect 1 'cannot read cut.png: .*cut short' "$demo" cut.png
expect 1 'cannot read cut.jpg: .*cut short' "$demo" cut.jpg
expect 1 'it is empty' "$demo" empty.png
expect 1 'neither a PNG nor a JPEG' "$demo" dot.pgm
expect 1 'it is a folder' "$demo" .
expect 1 'outside the image' "$demo" deep.png -p 32,0
expect 1 'would overwrite deep.png' "$demo" deep.png -o ./deep.png
expect 1 'cannot write nowhere/out.png' "$demo" deep.png -o nowhere/out.png
[[ ! -e asterism-demo.png ]] || fail "a failed run wrote a picture"

expect 0 'the hottest is [1-9].*heat step: 4000 calls' "$demo" -o heat.png
expect 0 '640 by 640' pamfile <(pngtopnm heat.png)
