import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { createProgram } from "../../src/cli/program.js";
import { parseSettings } from "../../src/cli/settings/parse.js";
import { root } from "./replay.js";

const pagesIn = (folder) =>
  readdirSync(join(root, folder))
    .filter((name) => name.endsWith(".md"))
    .map((name) => join(folder, name));

/** A Markdown file as its fenced blocks and its other lines. A block's `line` is that of its first line of code. */
export function pageOf(file, text = readFileSync(join(root, file), "utf8")) {
  const blocks = [];
  const prose = [];
  let open = null;
  for (const [index, line] of text.split("\n").entries()) {
    const [, fence, language] = /^\s*(`{3,})(\w*)[^`]*$/.exec(line) ?? [];
    if (open && fence?.length >= open.fence.length && !language) open = null;
    else if (open) open.lines.push(line);
    else if (fence) {
      open = { file, fence, language, line: index + 2, lines: [] };
      blocks.push(open);
    } else prose.push({ line: index + 1, text: line });
  }
  return { file, blocks, prose };
}

export const manual = () => [".", "docs", "examples"].flatMap(pagesIn).map((file) => pageOf(file));

export const blocksOf = (pages, ...languages) =>
  pages.flatMap(({ blocks }) => blocks).filter(({ language }) => languages.includes(language));

/** Parses the arguments with the real program, whose actions are taken away. */
function faultInArguments(args) {
  const program = createProgram();
  const disarm = (command) => {
    command.configureOutput({ writeOut() {}, writeErr() {}, outputError() {} }).exitOverride();
    if (!command.commands.length) command.action(() => {});
    command.commands.forEach(disarm);
  };
  disarm(program);
  try {
    program.parse(args, { from: "user" });
  } catch (error) {
    if (error.exitCode !== 0) return error.message;
  }
}

function faultInCommand(words) {
  const { scripts } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const command = words.slice(words.findIndex((word) => !/^\w+=|^(npx|-y|--yes|time|\$)$/.test(word)));
  const [name, second, ...rest] = command;
  if (name === "stock-council") return faultInArguments(command.slice(1));
  if (name === "node" && second === "dist/cli/main.js") return faultInArguments(rest);
  if (name === "npm" && second === "run") return scripts[rest[0]] ? undefined : `no script "${rest[0]}"`;
  const missing = command.find(
    (word) => /^(examples|scripts|bench|test|\.ci)\/[\w./-]+$/.test(word) && !existsSync(join(root, word)),
  );
  return missing && `no file ${missing}`;
}

/** Each command of a line of shell, as its words, without comments and redirections. */
function commandsIn(line) {
  const commands = [[]];
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  for (let at = 0; at < words.length && !words[at].startsWith("#"); at++) {
    if (/^(\|\|?|&&?|;)$/.test(words[at])) commands.push([]);
    else if (/^\d?(>>?|<)$/.test(words[at])) at++;
    else if (!/^\d?>/.test(words[at])) commands.at(-1).push(words[at].replace(/["']/g, ""));
  }
  return commands.filter((command) => command.length);
}

export function shellFaults(pages) {
  return blocksOf(pages, "sh", "bash", "shell").flatMap(({ file, line, lines }) =>
    lines.flatMap((_, index) => {
      if (lines[index - 1]?.endsWith("\\")) return [];
      const [whole] = lines.slice(index).join("\n").replaceAll("\\\n", " ").split("\n");
      const faults = commandsIn(whole).map(faultInCommand).filter(Boolean);
      return faults.map((fault) => `${file}:${line + index}: ${fault}`);
    }),
  );
}

const SETTINGS_KEY = /^\{\s*"(\$schema|risk|account|mode|models|analysts|prompts|memory|policy)"/;

/** A block is settings when it opens with one of their keys. Any other only has to be JSON, or JSON lines. */
export function jsonFaults(pages) {
  return blocksOf(pages, "json").flatMap(({ file, line, lines }) => {
    const text = lines.join("\n").trim();
    try {
      if (SETTINGS_KEY.test(text)) parseSettings("\n".repeat(line - 1) + text, file);
      else for (const value of text.split(/(?<=\})\n(?=\{)/)) JSON.parse(value);
      return [];
    } catch (error) {
      return [error.code ? error.message.replace(", line ", ":") : `${file}:${line}: ${error.message}`];
    }
  });
}

/** GitHub's anchors for a page's headings. */
function anchorsOf({ prose }) {
  return prose
    .filter(({ text }) => /^#+ /.test(text))
    .map(({ text }) =>
      text
        .replace(/^#+ |[^\p{L}\p{N} _-]/gu, "")
        .toLowerCase()
        .replaceAll(" ", "-"),
    );
}

export function linkFaults(pages) {
  return pages.flatMap((page) =>
    page.prose.flatMap(({ line, text }) =>
      [...text.replace(/`[^`]*`/g, "").matchAll(/(?:\]\(|(?:src|href)=")(?!\w+:)([^)"\s]+)/g)].flatMap(
        ([, link]) => {
          const [path, anchor] = link.split("#");
          const target = resolve(root, dirname(page.file), decodeURI(path));
          if (!existsSync(target)) return [`${page.file}:${line}: no file ${path}`];
          if (!anchor || (path && !path.endsWith(".md"))) return [];
          const anchors = anchorsOf(path ? pageOf(path, readFileSync(target, "utf8")) : page);
          return anchors.includes(anchor) ? [] : [`${page.file}:${line}: no heading ${link}`];
        },
      ),
    ),
  );
}

/** Paths into the repository that a page names without linking to them. */
export function pathFaults(pages) {
  return pages.flatMap(({ file, prose }) =>
    prose.flatMap(({ line, text }) =>
      [...text.matchAll(/[` ]((?:src|test|bench|scripts|prompts|examples)\/[\w./-]*[\w/])/g)]
        .filter(([, path]) => !existsSync(join(root, path)))
        .map(([, path]) => `${file}:${line}: no file ${path}`),
    ),
  );
}
