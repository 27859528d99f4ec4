/* Makes one section of each kind from the many that Rust gives its functions and constants. */
SECTIONS {
  .text 0 : { *(.text .text.*) }
  .rodata 0 : { *(.rodata .rodata.*) }
  .data.rel.ro 0 : { *(.data.rel.ro .data.rel.ro.*) }
  .gcc_except_table 0 : { *(.gcc_except_table .gcc_except_table.*) }
  /* Nothing refers to the tables for unwinding, so they would be discarded. */
  .eh_frame 0 : { KEEP(*(.eh_frame)) }
}
