# Builds octacurve.bit for JTAG{{ ", and %s for Linux" % FIRMWARE if FIRMWARE else "" }}.
# Unless it meets timing, it writes no bitstream. Run it with: vivado -mode batch -source vivado.tcl

cd [file dirname [file normalize [info script]]]

read_verilog { {{- SOURCES -}} }
read_xdc octacurve.xdc
synth_design -top {{ TOP }} -part {{ PART }}
{% for command in CROSSING %}
{{ command }}
{% endfor %}
opt_design
if {[catch place_design cause]} {
    error "$cause\nIf the design does not fit the chip, try {{ SMALLER }}."
}
phys_opt_design
route_design
report_utilization -file utilization.txt
report_timing_summary -file timing.txt

if {[llength [get_clocks -quiet {{ CLOCK }}]] != 1} {
    error "The clock has no constraint, so nothing was timed."
}
foreach check {setup hold} {
    set path [get_timing_paths -$check -max_paths 1]
    set slack [get_property SLACK $path]
    if {$slack < 0} {
        set from [get_property STARTPOINT_PIN $path]
        set to [get_property ENDPOINT_PIN $path]
        error "The path from $from to $to has a $check slack of $slack ns: see timing.txt."
    }
}
# The summary also holds the clock's pulses against the ratings of the RAMs.
if {[string match -nocase "*constraints are not met*" [report_timing_summary -return_string]]} {
    error "The clock is faster than a RAM or another cell is rated for: see timing.txt."
}

write_bitstream -force octacurve.bit
{% if FIRMWARE %}
# Linux's FPGA manager takes no header, and wants the bytes of each word swapped.
write_cfgmem -force -format BIN -interface SMAPx32 -disablebitswap \
    -loadbit "up 0x0 octacurve.bit" -file {{ FIRMWARE }}
{% endif %}
