import type { ListingAdapter } from "../listing";
import { inventory, rules } from "./inventory";
import { renderer } from "./renderer";

export const listing: ListingAdapter = { ...rules, inventory, renderer };
