// pytest, in the Python that the site runs: node scripts/wasm_pytest.mjs tests/core
import { fileURLToPath } from "node:url";
import { loadPyodide } from "../build/runtime/node_modules/pyodide/pyodide.mjs";

const folders = ["/project", "/project/build/runtime/site", "/project/build/runtime/test"];
const pyodide = await loadPyodide({ env: { HOME: "/project" } });
pyodide.mountNodeFS("/project", fileURLToPath(new URL("..", import.meta.url)));
const sys = pyodide.pyimport("sys");
sys.path.extend(folders);
sys.dont_write_bytecode = true;

const options = ["-p", "scripts.wasm_skips", "-p", "no:cacheprovider", "-p", "no:faulthandler", "--capture=sys"];
const status = pyodide.pyimport("pytest").main(pyodide.toPy([...options, ...process.argv.slice(2)]));
process.exit(Number(status));
