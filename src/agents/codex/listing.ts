import { listingAdapter } from "../common/adapter";
import { renderer } from "./renderer";

export const listing = listingAdapter(renderer, () => import("./inventory"));
