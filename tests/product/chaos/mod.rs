//! The quick chaos run. `cargo bench --bench load -- chaos` is the long one.

mod run;

#[tokio::test]
async fn every_question_ends_and_nothing_repeats_or_leaks_whatever_goes_wrong() {
    // Each kill ends every open question, so more worlds would need more turns.
    run::chaos(600, 6, 7, |_| {}).await;
}
