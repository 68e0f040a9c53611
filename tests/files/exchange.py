"""usage: exchange.py PROGRAM. Passes NumPy's files through exchange.cpp, and reads what that saves."""

import subprocess
import sys
import xml.etree.ElementTree as ET

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLImageDataReader

NAME = "größe <a> & \"b\" 'c' 温度"


def check(array, version):
    with open("in.npy", "wb") as file:
        np.lib.format.write_array(file, array, version=version)
    subprocess.run([sys.argv[1], "in.npy", "out.npy", "out.vti", NAME], check=True)

    saved = np.load("out.npy")
    assert saved.dtype == np.float64
    np.testing.assert_array_equal(saved, array)

    assert ET.parse("out.vti").find(".//DataArray").get("Name") == NAME
    reader = vtkXMLImageDataReader()
    reader.SetFileName("out.vti")
    reader.Update()
    image = reader.GetOutput()
    assert image.GetDimensions() == array.shape[::-1]
    points = image.GetPointData()
    np.testing.assert_array_equal(vtk_to_numpy(points.GetArray(NAME)), array.ravel())
    assert (vtk_to_numpy(points.GetArray("arrows")) == [1, -2, 3]).all()


for turn, kind in enumerate("? u1 >i2 <u4 >i8 >f2 <f4 >f8 <f8 >c8".split()):
    shape = (2 + turn, 31, 40 - turn)
    numbers = np.random.default_rng(turn).uniform(0, 200, shape).astype(kind)
    check(np.asfortranarray(numbers) if turn % 2 else numbers, (1 + turn % 3, 0))
