//! `codebale mcp`: the agent's tools, over stdio.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Result, ensure};
use codebale::agent::audit;
use codebale::agent::tools::{INSTRUCTIONS, Workspace, catalog};
use codebale::{Limits, Options, Request, parse_count};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use super::{terminal, tree};

#[derive(clap::Args)]
pub struct Args {
    /// The tree [default: .]
    path: Option<PathBuf>,
    /// The most tokens in a chunk or a page of a result. Claude Code cuts one near 12k
    #[arg(long, value_name = "N", value_parser = parse_count, default_value = "10k")]
    max_result_tokens: usize,
    /// The most public definitions in a chunk
    #[arg(long, value_name = "N", value_parser = parse_count, default_value_t = Limits::default().tools)]
    max_tools: usize,
    /// The model's context window. The overview is all the code if that takes under a tenth of it
    #[arg(long, value_name = "N", value_parser = parse_count, default_value_t = audit::Limits::default().context_window)]
    context_window: usize,
    #[command(flatten)]
    tree: tree::Args,
}

#[derive(Clone)]
struct Server(Arc<Mutex<Workspace>>);

pub fn run(args: Args) -> Result<ExitCode> {
    ensure!(!args.tree.stdin, "--stdin cannot be used here, since standard input carries the protocol");
    let options = Options { progress: None, ..args.tree.options(args.path.into_iter().collect())? };
    let limits = Limits { tokens: args.max_result_tokens, tools: args.max_tools };
    let request = Request { limits, model: args.tree.model, ..Request::default() };
    let server = Server(Arc::new(Mutex::new(Workspace::new(options, request, args.context_window))));
    let early = server.clone();
    std::thread::spawn(move || early.workspace().prepare().map_err(terminal::warn));

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let served = runtime.block_on(async {
        match server.serve(rmcp::transport::stdio()).await {
            Err(ServerInitializeError::ConnectionClosed(_)) => {}
            running => _ = running?.waiting().await?,
        }
        Ok(ExitCode::SUCCESS)
    });
    // Nobody is left to take the answer of a call that is still running.
    runtime.shutdown_background();
    served
}

impl Server {
    fn workspace(&self) -> MutexGuard<'_, Workspace> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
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
        let tool = |listed: &serde_json::Value| {
            let tool: Tool = serde_json::from_value(listed.clone()).expect("the catalog is in MCP's form");
            tool.annotate(ToolAnnotations::new().read_only(true).open_world(false))
        };
        Ok(ListToolsResult::with_all_items(catalog().iter().map(tool).collect()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (server, unknown) = (self.clone(), format!("there is no tool `{}`", call.name));
        let answer = move || server.workspace().call(&call.name, &call.arguments.unwrap_or_default());
        match tokio::task::spawn_blocking(answer).await.unwrap_or_else(|panic| Some(Err(panic.to_string()))) {
            Some(Ok(text)) => Ok(CallToolResult::success(vec![ContentBlock::text(text)]).into()),
            Some(Err(message)) => Ok(CallToolResult::error(vec![ContentBlock::text(message)]).into()),
            None => Err(ErrorData::invalid_params(unknown, None)),
        }
    }
}
