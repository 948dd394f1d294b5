import java.io.BufferedReader;
import java.io.FileReader;
import java.io.InputStreamReader;
import java.io.StringReader;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weka.associations.Associator;
import weka.attributeSelection.ASEvaluation;
import weka.attributeSelection.ASSearch;
import weka.attributeSelection.AttributeSelection;
import weka.attributeSelection.RankedOutputSearch;
import weka.classifiers.Classifier;
import weka.classifiers.Evaluation;
import weka.clusterers.Clusterer;
import weka.core.Attribute;
import weka.core.Instances;
import weka.core.OptionHandler;
import weka.core.Utils;
import weka.core.Version;
import weka.filters.Filter;

/**
 * Puts questions to Weka through its public API, for weka_answers.py. Each line of input is a job and its
 * tab-separated arguments; each line of output is a JSON object. It compiles against Weka 3.6 and 3.9 alike.
 */
public class WekaAnswers {
    public static void main(String[] arguments) throws Exception {
        var in = new BufferedReader(new InputStreamReader(System.in));
        var out = System.out;
        System.setOut(System.err); // some schemes print as they work
        for (String line; (line = in.readLine()) != null; ) {
            Map<String, Object> answer = new LinkedHashMap<>();
            try {
                answer.putAll(answer(line.split("\t", -1)));
            } catch (Exception error) {
                answer.put("refused", error.toString());
            }
            answer.put("weka", Version.VERSION);
            out.println(json(answer));
            out.flush();
        }
    }

    static Map<String, Object> answer(String[] job) throws Exception {
        return switch (job[0]) {
            case "associate" -> associate(read(job[1]), job[2]);
            case "classify" -> classify(withClass(job[1]), job[2], job[3].split(":", 2), Long.parseLong(job[4]));
            case "cluster" -> cluster(read(job[1]), job[2]);
            case "date" -> date(job[1], job[2]);
            case "defaults" -> defaults(job[2]);
            case "filter" -> filter(withClass(job[1]), job[2]);
            case "select" -> select(withClass(job[1]), job[2], job[3], Integer.parseInt(job[4]));
            default -> throw new IllegalArgumentException("No such job: " + job[0]);
        };
    }

    static Map<String, Object> associate(Instances data, String scheme) throws Exception {
        Associator associator = make(Associator.class, scheme);
        associator.buildAssociations(data);
        return Map.of("model", associator.toString());
    }

    static Map<String, Object> classify(Instances data, String scheme, String[] mode, long seed) throws Exception {
        Classifier model = fit(scheme, data);
        Evaluation result = new Evaluation(data);
        switch (mode[0]) {
            case "cv" -> result.crossValidateModel(
                    make(Classifier.class, scheme), data, Integer.parseInt(mode[1]), new Random(seed));
            case "split" -> {
                Instances shuffled = new Instances(data);
                shuffled.randomize(new Random(seed));
                int size = (int) Math.round(data.numInstances() * Double.parseDouble(mode[1]) / 100);
                Instances training = new Instances(shuffled, 0, size);
                result = new Evaluation(training);
                result.evaluateModel(fit(scheme, training), new Instances(shuffled, size, data.numInstances() - size));
            }
            case "test" -> result.evaluateModel(model, withClass(mode[1]));
            default -> result.evaluateModel(model, data);
        }
        Map<String, Object> out = new LinkedHashMap<>();
        String report = result.toSummaryString("", false);
        out.put("total", result.numInstances());
        out.put("mae", result.meanAbsoluteError());
        out.put("rmse", result.rootMeanSquaredError());
        out.put("rae", result.relativeAbsoluteError());
        out.put("rrse", result.rootRelativeSquaredError());
        if (data.classAttribute().isNominal()) {
            out.put("correct", result.correct());
            out.put("incorrect", result.incorrect());
            out.put("unclassified", result.unclassified());
            out.put("kappa", result.kappa());
            out.put("confusion", result.confusionMatrix());
            out.put("roc_area", IntStream.range(0, data.numClasses()).mapToDouble(result::areaUnderROC).toArray());
            report += "\n\n" + result.toClassDetailsString() + "\n\n" + result.toMatrixString();
        } else {
            out.put("correlation", result.correlationCoefficient());
        }
        out.put("model", model.toString());
        out.put("report", report);
        return out;
    }

    static Map<String, Object> cluster(Instances data, String scheme) throws Exception {
        Clusterer clusterer = make(Clusterer.class, scheme);
        clusterer.buildClusterer(data);
        int[] assignments = new int[data.numInstances()];
        for (int i = 0; i < assignments.length; i++) assignments[i] = clusterer.clusterInstance(data.instance(i));
        return Map.of("assignments", assignments, "model", clusterer.toString());
    }

    static Map<String, Object> date(String pattern, String text) throws Exception {
        String file = "@relation r\n@attribute d date \"" + pattern + "\"\n@data\n\"" + text + "\"\n";
        return Map.of("milliseconds", new Instances(new StringReader(file)).instance(0).value(0));
    }

    static Map<String, Object> defaults(String name) throws Exception {
        Object scheme = Class.forName(name).getConstructor().newInstance();
        String[] options = scheme instanceof OptionHandler handler ? handler.getOptions() : new String[0];
        return Map.of("options", Utils.joinOptions(options));
    }

    static Map<String, Object> filter(Instances before, String scheme) throws Exception {
        Filter filter = make(Filter.class, scheme);
        filter.setInputFormat(before);
        Instances data = Filter.useFilter(before, filter);
        List<Object> attributes = new ArrayList<>(), columns = new ArrayList<>();
        for (int j = 0; j < data.numAttributes(); j++) {
            Attribute attribute = data.attribute(j);
            Map<String, Object> entry = new LinkedHashMap<>();
            entry.put("name", attribute.name());
            entry.put("type", attribute.isNominal() ? "nominal" : attribute.isString() ? "string" : "numeric");
            if (attribute.isNominal()) entry.put("labels", Collections.list(attribute.enumerateValues()));
            attributes.add(entry);
            columns.add(Arrays.stream(data.attributeToDoubleArray(j))
                    .mapToObj(x -> attribute.isString() && !Double.isNaN(x) ? attribute.value((int) x) : (Object) x)
                    .toList());
        }
        var weights = IntStream.range(0, data.numInstances()).mapToDouble(i -> data.instance(i).weight()).toArray();
        return Map.of("attributes", attributes, "columns", columns, "weights", weights);
    }

    static Map<String, Object> select(Instances data, String evaluator, String method, int folds) throws Exception {
        AttributeSelection selection = new AttributeSelection();
        ASSearch search = make(ASSearch.class, method);
        selection.setEvaluator(make(ASEvaluation.class, evaluator));
        selection.setSearch(search);
        boolean ranks = search instanceof RankedOutputSearch ranker && ranker.getGenerateRanking();
        if (folds > 0) {
            selection.setXval(true);
            selection.setFolds(folds);
            selection.setSeed(1);
        }
        selection.SelectAttributes(data);
        return Map.of(
                "text", selection.toResultsString(),
                "selected", selection.selectedAttributes(),
                "ranking", ranks ? selection.rankedAttributes() : new double[0][]);
    }

    static Instances read(String path) throws Exception {
        try (var reader = new BufferedReader(new FileReader(path))) {
            return new Instances(reader);
        }
    }

    static Instances withClass(String path) throws Exception {
        Instances data = read(path);
        data.setClassIndex(data.numAttributes() - 1);
        return data;
    }

    static Classifier fit(String scheme, Instances data) throws Exception {
        Classifier classifier = make(Classifier.class, scheme);
        classifier.buildClassifier(data);
        return classifier;
    }

    static <T> T make(Class<T> family, String scheme) throws Exception {
        String[] words = Utils.splitOptions(scheme);
        return family.cast(Utils.forName(family, words[0], Arrays.copyOfRange(words, 1, words.length)));
    }

    static String json(Object value) {
        if (value instanceof Map<?, ?> map) {
            var entries = map.entrySet().stream().map(each -> json(each.getKey()) + ":" + json(each.getValue()));
            return entries.collect(Collectors.joining(",", "{", "}"));
        }
        if (value instanceof List<?> list) {
            return list.stream().map(WekaAnswers::json).collect(Collectors.joining(",", "[", "]"));
        }
        if (value.getClass().isArray()) {
            return json(IntStream.range(0, Array.getLength(value)).mapToObj(i -> Array.get(value, i)).toList());
        }
        if (value instanceof Double number) {
            if (!Double.isFinite(number)) return "null";
            return number == Math.rint(number) && Math.abs(number) < 1e15 ? "" + number.longValue() : "" + number;
        }
        if (value instanceof String text) {
            return text.chars()
                    .mapToObj(c -> c < 32 || c > 126 || c == '"' || c == '\\' ? "\\u%04x".formatted(c) : "" + (char) c)
                    .collect(Collectors.joining("", "\"", "\""));
        }
        return value.toString();
    }
}
