use berth_model::{TaskFile, document};
use rand::prelude::*;

use super::*;

const SPACE: &str =
    "hyperparameters: {rate: {type: log, minval: -5, maxval: 0}, width: {type: double, minval: 0, maxval: 1}}";
const STEPS: u32 = 256;

fn new_trial(number: u32) -> Trial {
    Trial {
        task: number.into(),
        number,
        state: State::Queued,
        cause: Cause::new(Reason::NonZeroExit, "It broke.").quoting("secret"),
        wish: Wish::Run,
        scores: Vec::new(),
        reports: Vec::new(),
        value: None,
        time: None,
    }
}

/// Runs a search in which every live trial takes one step a round. `train` gives a trial's value
/// at a step, or its end. Between rounds only what the store would keep is kept.
fn run(
    searcher: &str,
    seed: u32,
    mut train: impl FnMut(u32, &Hparams, u32) -> Result<f64, State>,
) -> (Progress, u32, f64) {
    let file: TaskFile = document::parse(&format!("{SPACE}\nsearcher: {searcher}")).unwrap();
    let space = Space::new(&file.hyperparameters.unwrap()).unwrap();
    let searcher = file.searcher.unwrap().resolve(&space, seed).unwrap();
    let search = Search {
        is_array: false,
        gate: None,
        searcher: &searcher,
        wish: Wish::Run,
        other_metrics: &["lost".into()],
        now: Timestamp::UNIX_EPOCH,
    };
    let (mut progress, mut all, mut steps, mut best) =
        (Progress::default(), Vec::<(Trial, Hparams, u32)>::new(), 0, f64::INFINITY);
    let mut live: Vec<usize> = Vec::new();
    while progress.finished_at.is_none() {
        for (trial, hparams, step) in all.iter_mut().filter(|(trial, ..)| !trial.state.is_final()) {
            match (trial.wish, train(trial.number, hparams, *step + 1)) {
                (Wish::StopEarly, _) => {
                    (trial.state, trial.cause) = (State::Succeeded, Cause::new(Reason::StoppedEarly, ""))
                }
                (Wish::Cancel, _) => trial.state = State::Cancelled,
                (_, Err(state)) => trial.state = state,
                (_, Ok(value)) => {
                    (*step, steps, trial.state) = (*step + 1, steps + 1, State::Running);
                    trial.reports.push((Some(f64::from(*step)), value));
                    best = if *step == STEPS { best.min(value) } else { best };
                }
            }
        }
        let mut rungs = Rungs::new();
        Ladder::new(&searcher)
            .iter()
            .for_each(|it| all.iter().for_each(|(trial, ..)| it.recall(&mut rungs, trial.number, &trial.scores)));
        let mut trials: Vec<Trial> = live.iter().map(|index| all[*index].0.clone()).collect();
        let numbers = search.step(&mut progress, &mut trials, &mut rungs).new;
        live.iter().zip(trials).for_each(|(index, trial)| all[*index].0 = trial);
        live.retain(|index| !all[*index].0.state.is_final());
        for number in numbers {
            assert_eq!(number as usize, all.len() + 1, "a trial was lost or doubled");
            live.push(all.len());
            all.push((new_trial(number), hparams_of(&searcher, &space, number), 0));
        }
        assert!(live.len() <= searcher.max_concurrent_trials.unwrap().0 as usize);
        progress = serde_json::from_value(serde_json::json!(progress)).unwrap();
    }
    (progress, steps, best)
}

/// Power-law curves with 1% noise. A high rate learns fastest at first but ends worse, or diverges,
/// and a wide model starts slower but ends better, so early ranks are partly wrong.
fn loss(seed: u32, number: u32, hparams: &Hparams, step: u32) -> Result<f64, State> {
    let (rate, width) = (hparams["rate"].as_f64().unwrap().log10(), hparams["width"].as_f64().unwrap());
    let floor = 0.3 + 0.08 * (rate + 2.0).powi(2) + 0.2 * (1.0 - width).powi(2);
    let speed = 10f64.powf((rate + 2.0) / 2.0) * (1.5 - width);
    let noise = SmallRng::seed_from_u64(u64::from(seed) << 40 | u64::from(number) << 20 | u64::from(step))
        .random_range(0.99..1.01);
    match step {
        _ if step > STEPS => Err(State::Succeeded),
        10.. if rate > -0.5 => Ok(f64::NAN),
        _ => Ok((floor + 2.0 / (1.0 + speed * f64::from(step)).powf(0.8)) * noise),
    }
}

#[test]
fn asha_comes_within_2_percent_of_random_search_on_a_quarter_of_the_steps() {
    let median = |mut values: Vec<f64>| {
        values.sort_by(f64::total_cmp);
        (values[9] + values[10]) / 2.0
    };
    let search = |name: &str, more: &str| {
        let searcher = format!("{{name: {name}, metric: loss, max_trials: 64, max_concurrent_trials: 8, {more}}}");
        (0..20)
            .map(|seed| run(&searcher, seed, |number, hparams, step| loss(seed, number, hparams, step)))
            .collect::<Vec<_>>()
    };
    let random = search("random", "");
    // The defaults are shown for comparison: they save more, and miss more.
    for (name, settings, must_reach) in [
        ("adaptive_asha", "", false),
        ("async_halving", "", false),
        ("adaptive_asha", "mode: conservative", true),
        ("async_halving", "max_rungs: 3", true),
    ] {
        let pairs = || search(name, &format!("max_time: {STEPS}, {settings}")).into_iter().zip(&random);
        let (worse, steps): (Vec<f64>, Vec<f64>) =
            pairs().map(|(asha, all)| (asha.2 / all.2 - 1.0, f64::from(asha.1) / f64::from(all.1))).unzip();
        let (worst, worse, steps) = (worse.iter().copied().fold(0.0, f64::max), median(worse), median(steps));
        println!(
            "{name} {settings}: {:.2}% above random search's best (worst seed {:.1}%), on {:.1}% of its steps",
            worse * 100.0,
            worst * 100.0,
            steps * 100.0
        );
        assert!(!must_reach || (worse <= 0.02 && steps <= 0.25), "{name}: {worse} {steps}");
    }
}

#[test]
fn a_search_ends_as_its_trials_do() {
    let random = "{name: random, metric: loss, max_trials: 20, max_concurrent_trials: 2}";
    let asha = "{name: async_halving, metric: loss, max_trials: 20, max_concurrent_trials: 1, max_time: 4}";
    type Train = fn(u32, &Hparams, u32) -> Result<f64, State>;
    let cases: [(&str, Train, State, u32, &str); 7] = [
        (
            random,
            |number, _, step| {
                if number == 1 {
                    Err(State::Failed)
                } else if step == 1 {
                    Ok(1.0)
                } else {
                    Err(State::Succeeded)
                }
            },
            State::Succeeded,
            20,
            "20 of 20 trials ended, 1 failed.",
        ),
        (random, |_, _, _| Err(State::Failed), State::Failed, 6, "Its first 5 trials all failed. Task 1: It broke."),
        (
            random,
            |_, _, _| Err(State::Succeeded),
            State::Succeeded,
            20,
            "No trial has reported `loss`; they have reported: lost.",
        ),
        (
            asha,
            |_, _, _| Err(State::Succeeded),
            State::Failed,
            5,
            "`loss` together with `step`; they have reported: lost.",
        ),
        (
            random,
            |_, _, step| if step == 1 { Ok(1.0) } else { Err(State::Failed) },
            State::Failed,
            6,
            "Task 1: It broke.",
        ),
        (asha, |_, _, _| Ok(f64::NAN), State::Succeeded, 20, "NaN or infinite."),
        (asha, |_, _, _| Ok(1.0), State::Succeeded, 20, "20 of 20 trials ended, 0 failed."),
    ];
    for (searcher, train, state, created, message) in cases {
        let (progress, ..) = run(searcher, 0, train);
        assert!(
            (progress.state, progress.counts.created) == (Some(state), created)
                && progress.cause.message.ends_with(message),
            "{progress:?}"
        );
        assert_eq!(progress.cause_with_quote().text().ends_with("\nsecret"), message.ends_with("It broke."));
    }
}

#[test]
fn a_trial_that_gets_to_max_time_is_stopped_only_if_it_trains_on() {
    let searcher: Searcher = document::parse("{name: async_halving, max_time: 16, divisor: 4, max_rungs: 3}").unwrap();
    let (ladder, mut rungs, mut scores) = (Ladder::new(&searcher).unwrap(), Rungs::new(), Vec::new());
    ladder.recall(&mut rungs, 1, &[0.1, 0.1]);
    assert_eq!([17.0, 18.0].map(|time| ladder.goes_on(&mut rungs, 2, &mut scores, time, 9.0)), [true, false]);
}

#[test]
fn determineds_rounding_gives_its_rungs_and_brackets() {
    let ladder = |fields: &str| {
        let searcher: Searcher =
            document::parse(&format!("{{metric: m, rounding: determined, max_trials: 500, {fields}}}")).unwrap();
        Ladder::new(&searcher.resolve(&Space::new(&Hparams::default()).unwrap(), 0).unwrap()).unwrap()
    };
    let halving = ladder("name: async_halving, max_time: 16, max_rungs: 2");
    let mut rungs = Rungs::new();
    let goes_on = [0.1, 0.3, 0.4, 0.5, 0.2].map(|score| halving.goes_on(&mut rungs, 1, &mut Vec::new(), 4.0, score));
    assert_eq!(goes_on, [true, false, false, false, false], "the second best of five stops");
    for (max_rungs, brackets) in [(2, 2), (3, 2), (4, 3), (5, 3)] {
        let standard = ladder(&format!("name: adaptive_asha, max_time: 1024, max_rungs: {max_rungs}"));
        assert_eq!((1..=500).map(|number| standard.bracket(number)).max(), Some(brackets - 1), "{max_rungs}");
    }
}

#[test]
fn under_asha_a_trial_counts_as_far_as_it_was_let_go() {
    let searcher: Searcher = document::parse("{name: async_halving, max_time: 16, divisor: 4, max_rungs: 3}").unwrap();
    let ladder = Ladder::new(&searcher);
    for (state, reason, wish, rungs, time, reach) in [
        (State::Succeeded, Reason::StoppedEarly, Wish::StopEarly, 1, 16.0, 1.0),
        (State::Succeeded, Reason::StoppedEarly, Wish::StopEarly, 2, 5.0, 4.0),
        (State::Succeeded, Reason::StoppedEarly, Wish::StopEarly, 3, 18.0, 16.0),
        (State::Succeeded, Reason::Completed, Wish::Run, 2, 15.0, 16.0),
        (State::Running, Reason::Running, Wish::Run, 2, 7.0, 7.0),
        (State::Failed, Reason::TimeLimit, Wish::Run, 2, 9.0, 9.0),
    ] {
        let (cause, scores) = (Cause::new(reason, ""), vec![0.5; rungs]);
        let trial = Trial { state, cause, wish, scores, time: Some(time), value: Some(0.5), ..new_trial(1) };
        assert_eq!(trial.merit(&searcher, ladder.as_ref()), Merit { reach, score: 0.5 }, "{trial:?}");
    }
}

#[test]
fn a_search_whose_trials_all_reach_their_time_limit_succeeds_if_they_have_values() {
    let searcher = document::parse("{name: random, metric: loss, max_trials: 2, max_concurrent_trials: 2}").unwrap();
    let search = Search {
        is_array: false,
        gate: None,
        searcher: &searcher,
        wish: Wish::Run,
        other_metrics: &[],
        now: Timestamp::UNIX_EPOCH,
    };
    for (value, state) in [(Some(0.5), State::Succeeded), (Some(f64::NAN), State::Failed), (None, State::Failed)] {
        let mut progress = Progress::default();
        let numbers = search.step(&mut progress, &mut [], &mut Rungs::new()).new;
        let cause = || Cause::new(Reason::TimeLimit, "");
        let mut trials: Vec<Trial> =
            numbers.map(|number| Trial { state: State::Failed, cause: cause(), value, ..new_trial(number) }).collect();
        search.step(&mut progress, &mut trials, &mut Rungs::new());
        assert_eq!(progress.state, Some(state));
    }
}

#[test]
fn more_trials_leave_the_rungs_as_they_were() {
    let searcher = |trials: u32| -> Searcher {
        let fields = "name: adaptive_asha, mode: aggressive, max_time: 256, divisor: 4, max_rungs: 5";
        document::parse(&format!("{{{fields}, max_trials: {trials}}}")).unwrap()
    };
    let mut progress = Progress::default();
    let first = format!("{:?}", progress.ladder(&searcher(8)));
    assert_ne!(format!("{:?}", progress.ladder(&searcher(500))), first);
    progress.resize(&searcher(8), 100);
    progress.resize(&searcher(100), 500);
    assert_eq!(format!("{:?}", progress.ladder(&searcher(500))), first);
}

/// Runs an array until it has ended, with `end` giving each element's state. Returns the numbers that it ran.
fn run_array(progress: &mut Progress, fell_short: &mut Vec<u32>, mut end: impl FnMut(u32) -> State) -> Vec<u32> {
    let searcher = Searcher {
        max_trials: Some(berth_model::Count(30)),
        max_concurrent_trials: Some(berth_model::Count(4)),
        ..Searcher::default()
    };
    let search = Search {
        searcher: &searcher,
        is_array: true,
        gate: None,
        wish: Wish::Run,
        other_metrics: &[],
        now: Timestamp::UNIX_EPOCH,
    };
    let mut to_retry = std::mem::take(fell_short).into_iter();
    let mut ran = Vec::new();
    let mut live: Vec<Trial> = Vec::new();
    while progress.finished_at.is_none() {
        let Making { again, new } = search.step(progress, &mut live, &mut Rungs::new());
        let numbers = to_retry.by_ref().take(again as usize).chain(new);
        live = numbers.map(|number| Trial { state: end(number), ..new_trial(number) }).collect();
        assert!(live.len() <= 4);
        ran.extend(live.iter().map(|trial| trial.number));
        fell_short.extend(live.iter().filter(|trial| trial.state != State::Succeeded).map(|trial| trial.number));
    }
    ran
}

#[test]
fn an_array_never_gives_up_and_a_retry_runs_only_what_fell_short() {
    for seed in 0..200 {
        let mut random = StdRng::seed_from_u64(seed);
        let (mut progress, mut fell_short) = (Progress::default(), Vec::new());
        let mut expected: Vec<u32> = (1..=30).collect();
        let mut ends = vec![State::Failed];
        loop {
            assert_eq!(run_array(&mut progress, &mut fell_short, |_| *ends.choose(&mut random).unwrap()), expected);
            assert_eq!(progress.state == Some(State::Succeeded), fell_short.is_empty(), "seed {seed}");
            assert_eq!(progress.counts.succeeded as usize + fell_short.len(), 30);
            if !progress.begin_retry(true, false) {
                break;
            }
            expected.clone_from(&fell_short);
            ends = vec![State::Failed, State::Cancelled, State::Succeeded];
        }
        assert!(fell_short.is_empty());
    }
}

#[test]
fn failures_are_alike_but_for_their_numbers() {
    let failure = |quote: &str| {
        Trial { state: State::Failed, cause: Cause::new(Reason::NonZeroExit, "").quoting(quote), ..new_trial(1) }
            .failure(Some(1))
    };
    assert_eq!(failure("first\nNo file shard-17.bin").unwrap(), "NonZeroExit, exit code 1: No file shard-#.bin");
    assert_eq!(failure("No file shard-17.bin"), failure("other\nNo file shard-3.bin"));
    assert_eq!(new_trial(1).failure(None), None);
}
