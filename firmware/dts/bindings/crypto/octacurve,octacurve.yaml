# A binding in Zephyr's form. Add the driver's folder to DTS_ROOT.

description: The Octacurve accelerator. Its registers tell its curve and its options.

compatible: "octacurve,octacurve"

properties:
  reg:
    type: array
    required: true
    description: Its registers, which take only whole words.

  interrupts:
    type: array
    description: A level that is active high. Without it, the driver polls.

  clocks:
    type: phandle-array
    description: The bus's clock, and then the arithmetic's, if that has its own.
