//! The protocol's side of the server, on the `rmcp` SDK: what it says of itself, and how calls reach the tree.
//!
//! The main thread reads and writes messages. Calls take turns at the one tree, so they wait in a queue for a single
//! worker thread. A thread for each call would finish no sooner, and the allocator would keep memory for every one.
//! While the queue is empty, the worker parses the files that no call has needed yet.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Result, ensure};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::Value;
use tokio::runtime::{Builder, Handle};

use super::served_tree::ServedTree;
use super::tools::{CATALOG, INSTRUCTIONS, ServerTool};
use super::wording;
use crate::cli::{self, terminal};

/// Serves the tree until the client closes standard input.
pub(super) fn serve(tree: ServedTree) -> Result<()> {
    let protocol = Builder::new_current_thread().enable_all().build()?;
    // The worker needs a pool of its own, since standard input and output take threads from that of the protocol.
    let worker = Builder::new_current_thread().max_blocking_threads(1).build()?;
    let server =
        Server { tree: Arc::new(Mutex::new(tree)), worker: worker.handle().clone(), waiting_calls: Arc::default() };

    // A client allows little time for the opening handshake, so the tree is indexed beside it and not before it.
    let warming_server = server.clone();
    worker.spawn_blocking(move || warming_server.warm_up());
    let outcome = protocol.block_on(serve_stdio(server));

    // Nobody is left to take the answer of a call that is still running, so it is not waited for.
    protocol.shutdown_background();
    worker.shutdown_background();
    outcome
}

async fn serve_stdio(server: Server) -> Result<()> {
    let running = match server.serve(rmcp::transport::stdio()).await {
        // A client may leave before the handshake, which is no failure of the server.
        Err(ServerInitializeError::ConnectionClosed(_)) => return Ok(()),
        result => result?,
    };
    running.waiting().await?;
    Ok(())
}

/// Clones share one tree, and calls take turns at it.
#[derive(Clone)]
struct Server {
    tree: Arc<Mutex<ServedTree>>,
    /// Runs blocking tasks one at a time, in the order in which they came.
    worker: Handle,
    /// How many calls are in the queue.
    waiting_calls: Arc<AtomicUsize>,
}

impl Server {
    fn warm_up(&self) {
        if let Err(error) = self.lock_tree().warm_up() {
            terminal::warn(cli::wording::error_chain(&error));
        }
        self.use_idle_time();
    }

    /// Parses ahead for as long as no call is waiting.
    fn use_idle_time(&self) {
        let waiting_calls = Arc::clone(&self.waiting_calls);
        let tree = self.lock_tree();
        tree.cancellation.stop_when(move || waiting_calls.load(Ordering::Relaxed) > 0);
        tree.load_ahead();
    }

    /// One call that panicked does not put an end to the later ones.
    fn lock_tree(&self) -> MutexGuard<'_, ServedTree> {
        self.tree.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("codebale", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(CATALOG.iter().map(read_only_tool).collect()))
    }

    /// An unknown tool is an error of the protocol. Any other failure is a result, so that the model gets to read it.
    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = ServerTool::named(&call.name) else {
            return Err(ErrorData::invalid_params(format!("there is no tool `{}`", call.name), None));
        };
        let arguments = call.arguments.unwrap_or_default();
        let server = self.clone();
        self.waiting_calls.fetch_add(1, Ordering::Relaxed);
        let work = self.worker.spawn_blocking(move || {
            server.waiting_calls.fetch_sub(1, Ordering::Relaxed);
            // The SDK sends no answer to a cancelled call, so the client never sees this error.
            ensure!(!context.ct.is_cancelled(), "the call was cancelled while it waited");
            let mut tree = server.lock_tree();
            tree.cancellation.stop_when(move || context.ct.is_cancelled());
            tree.call(tool, &arguments)
        });
        let idle_server = self.clone();
        self.worker.spawn_blocking(move || idle_server.use_idle_time());
        let result = match work.await {
            Ok(Ok(answer)) => CallToolResult::success(vec![ContentBlock::text(answer)]),
            Ok(Err(error)) => CallToolResult::error(vec![ContentBlock::text(wording::failure(&error))]),
            Err(panic) => CallToolResult::error(vec![ContentBlock::text(panic.to_string())]),
        };
        Ok(result.into())
    }
}

/// No tool writes anything or reaches outside the tree. A client that knows this need not ask the user about each call.
fn read_only_tool(catalog_entry: &Value) -> Tool {
    let tool: Tool = serde_json::from_value(catalog_entry.clone()).expect("the catalog is in MCP's form");
    tool.annotate(ToolAnnotations::new().read_only(true).open_world(false))
}
