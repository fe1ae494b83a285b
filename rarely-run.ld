/* Moves code that a server seldom runs out from among the rest. The kernel maps a binary in large
   pieces, so scattered code would be read at every cold start and stay resident. A pattern that
   matches nothing does no harm. build.rs says when this is used. */
SECTIONS {
  .text.rarely_run : {
    /* The extras */
    *librquickjs_sys*:*(.text .text.*)
    *(.text.*rmcp* .text.*schemars* .text.*rquickjs* .text.*yaml_rust2* .text.*html5ever* .text.*dom_query*
      .text.*dom_smoothie* .text.*selectors* .text.*cssparser* .text.*adapters3mcp* .text.*adapters..mcp*
      .text.*adapters3web* .text.*adapters..web..* .text.*7sandbox* .text.*claude_agent*)
    /* Each optional service, which is then in one piece for those who use it */
    *(.text.*sqlx*)
    *(.text.*adapters6notion* .text.*adapters..notion* .text.*sql*notion*)
    *(.text.*8telegram* .text.*..telegram..*)
    *(.text.*9anthropic* .text.*..anthropic..*)
    *(.text.*6gemini* .text.*..gemini..*)
    /* Other commands */
    *(.text.*3cli5setup* .text.*3cli6checks* .text.*3cli6doctor* .text.*3cli4eval* .text.*6domain4eval*
      .text.*domain..eval* .text.*3cli6import* .text.*6domain5sheet* .text.*domain..sheet* .text.*csv*
      .text.*chardetng* .text.*encoding_rs* .text.*clap_complete* .text.*indicatif* .text.*qrcode*)
    /* SQLite's unused modules, and backtraces */
    *(.text.*fts3* .text.*Fts3* .text.*rtree* .text.*gimli* .text.*addr2line* .text.*rustc_demangle*)
  }
} INSERT AFTER .text;
