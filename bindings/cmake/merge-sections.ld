/* Makes one section of each kind from the many that Rust gives its functions and constants. */
SECTIONS {
  .text : { *(.text .text.*) }
  .rodata : { *(.rodata .rodata.*) }
  .data.rel.ro : { *(.data.rel.ro .data.rel.ro.*) }
  .gcc_except_table : { *(.gcc_except_table .gcc_except_table.*) }
}
