// Writes the declarations that a user of the library can reach, and no others.
import { dirname, resolve } from "node:path";
import ts from "typescript";

const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
const include = ["apps/library/index.ts", "libs/proto/halluhunter"];
const { options, fileNames } = ts.parseJsonConfigFileContent({ ...config, include }, ts.sys, resolve("."));
const settings = { ...options, noCheck: true, declaration: true, emitDeclarationOnly: true };
const program = ts.createProgram(fileNames, settings);

const reached = new Set(fileNames.map((file) => resolve(file)));
for (const file of reached) {
  program.emit(program.getSourceFile(file), (path, text) => {
    ts.sys.writeFile(path, text);
    for (const { fileName } of ts.preProcessFile(text).importedFiles) {
      if (fileName.startsWith(".")) reached.add(resolve(dirname(file), fileName));
    }
  });
}
