//! One engine takes over from another, of another provider.

use super::*;
use crate::support::{
    model::{Finish, Trouble, hangs, meets, pings, says},
    model_anthropic::Anthropic,
    model_openai::OpenAi,
};

on_every_engine!(
    a_finished_call_is_told_to_the_next_engine_and_never_run_again,
    a_refusal_is_not_taken_to_the_next_engine;
    except claude_agent:
    a_stream_of_pings_has_stalled,
    a_silent_server_has_stalled,
);

async fn a_finished_call_is_told_to_the_next_engine_and_never_run_again(wire: AnyWire) {
    for (first, second) in [(wire, other_than(wire)), (other_than(wire), wire)] {
        let failing = [saves_and_goes_on("oats"), meets(Trouble::NoCredit)];
        let (mut mishu, _first) = start(first, failing).await;
        let next = FakeModel::speaking(second, [saves_and_goes_on("oats"), says("Fine.")]).await;
        next.configure(&mut mishu);
        mishu.set("MISHU_MODEL", format!("{},{}", first.engine(), second.engine()));

        ends(&mishu, "answered", 3, 1).await;

        let seen = next.seen();
        assert!(seen[0].words.contains("oats") && seen[0].results.is_empty());
        assert!(seen[1].results[0].contains("not run again"));
        assert_eq!(contents(&mishu).await, ["oats"]);
    }
}

async fn a_stream_of_pings_has_stalled(wire: AnyWire) {
    one_stall_moves_on(wire, pings()).await;
}

async fn a_silent_server_has_stalled(wire: AnyWire) {
    one_stall_moves_on(wire, hangs()).await;
}

async fn a_refusal_is_not_taken_to_the_next_engine(wire: AnyWire) {
    let (mut mishu, _model) = start(wire, [says("").ending(Finish::Refused)]).await;
    mishu.set("MISHU_MODEL", format!("{0}/first,{0}/second", wire.engine()));

    ends(&mishu, "refused", 1, 0).await;
}

async fn one_stall_moves_on(wire: AnyWire, stall: Step) {
    let (mut mishu, _first) = start(wire, [stall]).await;
    let next = FakeModel::speaking(other_than(wire), [says("Hi.")]).await;
    next.configure(&mut mishu);
    mishu.set("MISHU_MODEL", format!("{},{}", wire.engine(), other_than(wire).engine()));
    mishu.set("MISHU_AGENT__STALL_SECONDS", "1");

    assert_eq!(ends(&mishu, "answered", 1, 1).await, "Hi.");
}

fn other_than(wire: AnyWire) -> AnyWire {
    if wire.engine() == OpenAi.engine() { &Anthropic } else { &OpenAi }
}
