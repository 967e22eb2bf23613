// Puts the judge's model into HALLUHUNTER_MODELS_DIR, and fails the image's build if it does not run.
import { DEFAULT_SENTENCE_MODEL, loadSentenceEmbedder } from "../../libs/models/sentence-embedder.ts";

const embedder = await loadSentenceEmbedder(DEFAULT_SENTENCE_MODEL, { onProgress: console.error });
await embedder.embed(["Paris"]);
await embedder.close();
