import { bundle } from "./bundle";

bundle("dist");
