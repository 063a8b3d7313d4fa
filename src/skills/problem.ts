/** Something wrong with one file or folder. It costs that one thing, never the scan. */
export interface Problem {
  path: string;
  message: string;
}
