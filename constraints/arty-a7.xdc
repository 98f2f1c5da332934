# Arty A7, from Digilent's Arty-A7-35-Master.xdc. The -100 has the same pins.
set_property -dict {PACKAGE_PIN E3 IOSTANDARD LVCMOS33} [get_ports clk100]
set_property -dict {PACKAGE_PIN C2 IOSTANDARD LVCMOS33} [get_ports cpu_reset_n]
set_property -dict {PACKAGE_PIN D10 IOSTANDARD LVCMOS33} [get_ports serial_tx]
set_property -dict {PACKAGE_PIN A9 IOSTANDARD LVCMOS33} [get_ports serial_rx]

# Vivado derives the PLL's clocks from this one.
create_clock -name clk100 -period 10.000 [get_ports clk100]

# LiteX marks the flip-flops that take a signal from outside their clock.
set_false_path -to [get_cells -hierarchical -filter {mr_ff == TRUE}]
set_false_path -to [get_pins -filter {REF_PIN_NAME == PRE} \
    -of_objects [get_cells -hierarchical -filter {ars_ff1 == TRUE || ars_ff2 == TRUE}]]
