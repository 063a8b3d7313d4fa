import type { ListingAdapter } from "../listing";
import { inventory, walk } from "./inventory";
import { readSkill } from "./reading";
import { renderer } from "./renderer";

export const listing: ListingAdapter = { walk, read: readSkill, inventory, renderer };
