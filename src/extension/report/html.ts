/** The page's shell. It holds no skill text, and may load only our script and stylesheet. */
export function pageHtml(cspSource: string, uriOf: (file: string) => string): string {
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${cspSource}; script-src ${cspSource}; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Skill Report</title>
<link rel="stylesheet" href="${uriOf("report.css")}">
</head>
<body><script src="${uriOf("report.js")}"></script></body>
</html>`;
}
