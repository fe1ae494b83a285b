//! JavaScript in QuickJS, on a thread of its own. The engine has no files, network or timers.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    thread,
    time::{Duration, Instant},
};

use async_trait::async_trait;
use rquickjs::{
    CatchResultExt, CaughtError, Coerced, Context, Ctx, Exception, Function, Object, Runtime,
    Value,
    context::EvalOptions,
    function::{Opt, Rest},
    promise::MaybePromise,
};
use tokio::{
    sync::{mpsc, oneshot},
    time::timeout,
};

use crate::ports::extras::{SandboxPort, ScriptCall};

/// Not counting the waits for its calls.
const OWN_TIME: Duration = Duration::from_secs(3);
const WHOLE_TIME: Duration = Duration::from_secs(30);
const MEMORY_BYTES: usize = 24 << 20;
const STACK_BYTES: usize = 512 << 10;
const MAX_PRINTED_BYTES: usize = 16 << 10;
const OUT_OF_TIME: &str = "the script ran out of time, and was stopped";

pub struct QuickJs;

#[async_trait]
impl SandboxPort for QuickJs {
    async fn run(
        &self,
        code: String,
        functions: Vec<String>,
        calls: mpsc::Sender<ScriptCall>,
    ) -> Result<String, String> {
        let (done, outcome) = oneshot::channel();
        let work = move || {
            let host = Rc::new(Host {
                calls,
                deadline: Cell::new(Instant::now() + OWN_TIME),
                printed: RefCell::default(),
            });
            let outcome = evaluate(&code, &functions, &host);
            let printed = host.printed.take();
            done.send(match outcome {
                Ok(value) => Ok(printed + &value),
                Err(_) if host.must_stop() => Err(printed + OUT_OF_TIME),
                Err(fault) => Err(printed + &fault),
            })
        };
        thread::Builder::new()
            .stack_size(8 * STACK_BYTES)
            .spawn(work)
            .map_err(|error| error.to_string())?;
        timeout(WHOLE_TIME, outcome)
            .await
            .ok()
            .and_then(Result::ok)
            .unwrap_or_else(|| Err(OUT_OF_TIME.to_owned()))
    }
}

struct Host {
    calls: mpsc::Sender<ScriptCall>,
    deadline: Cell<Instant>,
    printed: RefCell<String>,
}

impl Host {
    fn must_stop(&self) -> bool {
        self.calls.is_closed() || Instant::now() > self.deadline.get()
    }

    fn call(&self, function: &str, arguments: &str) -> Result<serde_json::Value, String> {
        let arguments =
            serde_json::from_str(arguments).map_err(|_| format!("{function} takes one object"))?;
        let (began, (answer, answered)) = (Instant::now(), oneshot::channel());
        self.calls
            .blocking_send(ScriptCall { function: function.to_owned(), arguments, answer })
            .map_err(|_| OUT_OF_TIME)?;
        let outcome = answered.blocking_recv().map_err(|_| OUT_OF_TIME)?;
        // A refused call earns no time, or a script could catch the error and loop on it.
        if outcome.is_ok() {
            self.deadline.set(self.deadline.get() + began.elapsed());
        }
        outcome
    }

    fn print(&self, line: &str) {
        let mut printed = self.printed.borrow_mut();
        let room = line.floor_char_boundary(MAX_PRINTED_BYTES.saturating_sub(printed.len()));
        if let Some(line) = line.get(..room).filter(|line| !line.is_empty()) {
            printed.extend([line, "\n"]);
        }
    }
}

fn evaluate(code: &str, functions: &[String], host: &Rc<Host>) -> Result<String, String> {
    let runtime = Runtime::new().map_err(|error| error.to_string())?;
    runtime.set_memory_limit(MEMORY_BYTES);
    runtime.set_max_stack_size(STACK_BYTES);
    let watched = host.clone();
    runtime.set_interrupt_handler(Some(Box::new(move || watched.must_stop())));
    let fresh = || Context::full(&runtime).map_err(|error| error.to_string());
    // A model may end on an expression or on `return`, and only a function takes the second.
    let is_script = fresh()?.with(|context| {
        let parsed = context.eval::<(), _>(format!("throw 0;{code}")).catch(&context);
        matches!(parsed, Err(CaughtError::Value(_)))
    });
    let source = if is_script { code.to_owned() } else { format!("(async () => {{{code}\n}})()") };
    fresh()?.with(|context| {
        let run = || {
            install(&context, functions, host)?;
            let mut options = EvalOptions::default();
            options.strict = false;
            as_text(
                &context,
                context.eval_with_options::<MaybePromise, _>(source, options)?.finish()?,
            )
        };
        run().catch(&context).map_err(|error| error.to_string())
    })
}

fn install<'js>(context: &Ctx<'js>, functions: &[String], host: &Rc<Host>) -> rquickjs::Result<()> {
    for name in functions {
        let (host, function) = (host.clone(), name.clone());
        let call = move |context: Ctx<'js>, Opt(arguments): Opt<Value<'js>>| {
            let arguments =
                arguments.map_or(Ok("{}".to_owned()), |given| as_text(&context, given))?;
            let answer = host
                .call(&function, &arguments)
                .map_err(|fault| Exception::throw_message(&context, &fault))?;
            context.json_parse(answer.to_string())
        };
        context.globals().set(name.as_str(), Function::new(context.clone(), call)?)?;
    }
    let host = host.clone();
    let log = Function::new(
        context.clone(),
        move |context: Ctx<'js>, Rest(values): Rest<Value<'js>>| {
            values
                .into_iter()
                .try_for_each(|value| as_text(&context, value).map(|text| host.print(&text)))
        },
    )?;
    let console = Object::new(context.clone())?;
    ["log", "info", "warn", "error"]
        .into_iter()
        .try_for_each(|level| console.set(level, log.clone()))?;
    context.globals().set("print", log)?;
    context.globals().set("console", console)
}

fn as_text<'js>(context: &Ctx<'js>, value: Value<'js>) -> rquickjs::Result<String> {
    if value.is_string() || value.is_error() {
        return Ok(value.get::<Coerced<String>>()?.0);
    }
    context.json_stringify(value)?.map_or(Ok(String::new()), |json| json.to_string())
}
